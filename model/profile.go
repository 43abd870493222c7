package model

import (
	"fmt"
	"strings"
)

// instruction is part of the nl2sh models, which were trained on these very
// bytes. It serves other chat models well too.
const instruction = "You are a shell command generator. Output exactly one line: a single POSIX/bash command " +
	"that accomplishes the user's request. No prose, no markdown fences, no explanation."

// ProfileKey is the GGUF metadata key under which a file names its Profile.
const ProfileKey = "saysh.profile"

// ShortlistKey is the GGUF metadata key under which a file may list, as a JSON
// array, the only tokens that its commands need besides the request's own.
const ShortlistKey = "saysh.shortlist"

// A Profile is how one kind of model is prompted and when its reply is over.
type Profile struct {
	Markup    Markup
	OneLine   bool // a newline ends the reply
	MaxTokens int
}

// Markup is a way to write messages as one text.
type Markup int

const (
	// OwnTemplate is the chat template that comes with the model.
	OwnTemplate Markup = iota
	// ChatML is that template, whatever the model's file says.
	ChatML
	// Comments is a shell script with each request as a comment above its
	// command, and no start token or system message.
	Comments
)

// ProfileNamed returns the profile of the nl2sh models ("nl2sh"), of models
// from our own recipe ("comment"), or of any other chat model ("").
func ProfileNamed(name string) (Profile, error) {
	switch name {
	case "":
		return Profile{Markup: OwnTemplate, MaxTokens: 256}, nil
	case "nl2sh":
		return Profile{Markup: ChatML, OneLine: true, MaxTokens: 128}, nil
	case "comment":
		return Profile{Markup: Comments, OneLine: true, MaxTokens: 128}, nil
	}
	return Profile{}, fmt.Errorf("the model asks for the unknown prompt profile %q\nit may need a newer saysh", name)
}

// NamesTranslator reports whether a model's name, on a server or of a file,
// marks it as one of the nl2sh models, which only translate requests.
func NamesTranslator(name string) bool { return strings.Contains(strings.ToLower(name), "nl2sh") }

// Messages returns the query as a conversation with a chat model.
func (q Query) Messages() []Message {
	messages := []Message{{System, instruction}}
	for _, turn := range q.Earlier {
		messages = append(messages, Message{User, turn.Request}, Message{Assistant, turn.Command})
	}
	return append(messages, Message{User, q.Request})
}

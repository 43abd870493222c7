// Package model is the text-in, text-out view of a language model: the
// interface that every backend implements, the prompts, and how a command is
// taken from a reply.
package model

import (
	"context"
	"time"
)

// A Model answers one call at a time. A call that is cancelled returns its
// context's error.
type Model interface {
	// Translate replies to a request. It gives at least one reply, and fewer
	// than were asked for when it has no more.
	Translate(ctx context.Context, query Query) (Result, error)
	// Chat continues a conversation in prose. It passes each new stretch of
	// whole characters to emit, and returns them all.
	Chat(ctx context.Context, conversation Conversation, emit func(text string)) (Reply, error)
	Close() error
}

// A Query asks for commands.
type Query struct {
	Request string
	Earlier []Turn // what the request follows up on, oldest first
	Count   int    // how many different replies to look for
	Sampling
}

// A Turn is a request and the command that answered it.
type Turn struct{ Request, Command string }

// Sampling controls decoding. The zero value is greedy, with the profile's limit.
type Sampling struct {
	MaxTokens   int
	Temperature float64
}

// A Conversation asks for the assistant's next message.
type Conversation struct {
	Messages []Message
	Sampling
	// AvoidRepeats steers a small model out of the loops that free prose leads it into.
	AvoidRepeats bool
	// Form, if any, is the shape that the reply must have, unless it is cut off.
	Form Form
}

// A Message is one side's part of a conversation.
type Message struct{ Role, Content string }

// The roles of a Message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
)

// A Result holds the replies to a Query: the model's own answer, then
// alternatives, likeliest first.
type Result struct {
	Replies []Reply
	Timing  Timing
}

// A Reply is what a model wrote, untouched.
type Reply struct {
	Text        string
	CutOff      bool    // it hit the token limit or fell into a loop
	Probability float64 // of the whole text; 0 when the backend does not say
}

// Timing says where a call's time went.
type Timing struct {
	Load, Prompt, Decoding time.Duration
	PromptTokens, Tokens   int
	Passes                 int // forward passes, the prompt's included
}

// Add counts a further call.
func (t *Timing) Add(more Timing) {
	t.Load += more.Load
	t.Prompt += more.Prompt
	t.Decoding += more.Decoding
	t.PromptTokens += more.PromptTokens
	t.Tokens += more.Tokens
	t.Passes += more.Passes
}

// An Error reports that a backend failed to generate, as opposed to
// generating something of no use.
type Error struct {
	Cause error
	// FormRefused says that the same conversation may succeed without its Form.
	FormRefused bool
}

func (e *Error) Error() string { return e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

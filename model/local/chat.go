package local

import (
	"cmp"
	"context"
	"unicode/utf8"

	"saysh/llama"
	"saysh/model"
)

const defaultChatTokens = 512

// CanChat reports whether a model, named as in Options, writes prose. One that
// was tuned on comments and commands alone does not.
func CanChat(path, profile string) bool { return profileOf(path, profile).Markup != model.Comments }

// OnlyTranslates reports whether a model was tuned to answer with one command.
func OnlyTranslates(path, profile string) bool { return profileOf(path, profile).OneLine }

func profileOf(path, profile string) model.Profile {
	if profile == "" {
		header, err := llama.LoadVocabulary(path)
		if err != nil {
			return model.Profile{} // loading it will say what is wrong
		}
		defer header.Close()
		profile = header.Metadata(model.ProfileKey)
	}
	known, _ := model.ProfileNamed(profile)
	return known
}

// Chat implements model.Model.
func (m *Model) Chat(ctx context.Context, conversation model.Conversation, emit func(string)) (model.Reply, error) {
	m.last = nil
	tokens, err := m.chatTokens(conversation.Messages)
	if err != nil {
		return model.Reply{}, failed(ctx, err)
	}
	sampling := conversation.Sampling
	sampling.MaxTokens = cmp.Or(sampling.MaxTokens, defaultChatTokens)
	s, err := m.newSearch(ctx, prompt{tokens: tokens}, sampling)
	if err != nil {
		return model.Reply{}, failed(ctx, err)
	}
	s.avoidRepeats = conversation.AvoidRepeats
	if conversation.Form != nil {
		if s.grammar, err = s.vocabulary.NewGrammar(conversation.Form.Grammar()); err != nil {
			return model.Reply{}, failed(ctx, err)
		}
		defer s.grammar.Close()
	}
	for sent := 0; !s.first.done; {
		if err := cmp.Or(s.pass(ctx, s.first), s.grammarErr); err != nil {
			return model.Reply{}, failed(ctx, err)
		}
		if text := wholeCharacters(s.first.Text[sent:]); text != "" {
			emit(text)
			sent += len(text)
		}
	}
	return s.first.Reply, nil
}

// wholeCharacters holds back a last character that the next token will complete.
func wholeCharacters(text string) string {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRuneInString(text[i:]) {
			return text[:i]
		}
	}
	return text
}

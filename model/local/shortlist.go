package local

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"saysh/llama"
	"saysh/model"
)

// sureEnough is the probability, among the shortlist, from which its best token
// is taken. Below it the model may want a token that is not there, so all are scored.
const sureEnough = 0.9

// readShortlist returns the tokens that a model's file says are enough for its
// commands, apart from what they copy. Most files name none.
func readShortlist(weights *llama.Model) (tokens []llama.Token, err error) {
	list := weights.Metadata(model.ShortlistKey)
	if list == "" {
		return nil, nil
	}
	if json.Unmarshal([]byte(list), &tokens) != nil ||
		slices.ContainsFunc(tokens, func(t llama.Token) bool { return t < 0 || int(t) >= weights.Size() }) {
		return nil, fmt.Errorf("%s is no list of this model's tokens", model.ShortlistKey)
	}
	slices.Sort(tokens)
	return slices.Compact(tokens), nil
}

// shortlistFor adds to the model's shortlist what an answer could copy from the query.
func (m *Model) shortlistFor(query model.Query) ([]llama.Token, error) {
	if m.shortlist == nil {
		return nil, nil
	}
	copies, err := Copies(m.weights.Vocabulary, query)
	return slices.Concat(m.shortlist, slices.DeleteFunc(copies, func(t llama.Token) bool {
		_, listed := slices.BinarySearch(m.shortlist, t)
		return listed
	})), err
}

// Copies returns, once each, the tokens that spell a query's words in any
// script: as they stand, after a space, and after a quote or other sign.
func Copies(vocabulary *llama.Vocabulary, query model.Query) ([]llama.Token, error) {
	text := commentScript(query)
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	tokens, err := vocabulary.Tokenize(text + " " + strings.Join(words, " ") + "\n" + strings.Join(words, "\n"))
	slices.Sort(tokens)
	return slices.Compact(tokens), err
}

// choices returns the likeliest tokens to follow an input of the last pass.
func (s *search) choices(input int) []choice {
	if choices := likeliest(s.context.ShortlistedLogits(input)); len(choices) > 0 && choices[0].probability >= sureEnough {
		for i, c := range choices {
			choices[i].token = s.shortlist[c.token]
		}
		return choices
	}
	return likeliest(s.context.Logits(input))
}

package local

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"saysh/llama"
	"saysh/model"
)

// sideBySide is how many alternatives share a pass.
const sideBySide = 4

// A fork is a token that the model passed over in its own answer.
type fork struct {
	choice
	length  int         // the tokens before it, the prompt's included
	before  model.Reply // the answer up to there
	promise float64
}

func (s *search) noteForks(choices []choice, chosen choice) {
	for _, c := range choices[:min(len(choices), 6)] {
		if c != chosen {
			s.forks = append(s.forks, fork{choice: c, length: len(s.first.tokens), before: s.first.Reply})
		}
	}
}

// alternatives returns up to count finished replies that differ from the first
// and from each other. Each takes one of the most promising forks and goes on
// greedily from there.
func (s *search) alternatives(ctx context.Context, count int) ([]model.Reply, error) {
	// A pass that several branches share has no spare capacity for long shots.
	s.budget.MinChance = max(s.budget.MinChance, 0.6)
	forks := s.rankedForks()
	forks = forks[:min(len(forks), 3*count)]
	seen := map[string]bool{normalised(s.first.Text): true}
	var replies []model.Reply
	for len(replies) < count && len(forks) > 0 {
		branches := make([]*branch, min(count-len(replies), len(forks), sideBySide))
		for i := range branches {
			branches[i] = s.take(forks[i], mainSequence+1+llama.Sequence(i))
		}
		forks = forks[len(branches):]
		if err := s.finish(ctx, branches...); err != nil {
			return nil, err
		}
		s.context.Keep(mainSequence)
		for _, b := range branches {
			if text := normalised(b.Text); !b.CutOff && text != "" && !seen[text] {
				seen[text] = true
				replies = append(replies, b.Reply)
			}
		}
	}
	slices.SortStableFunc(replies, func(a, b model.Reply) int { return cmp.Compare(b.Probability, a.Probability) })
	return replies, nil
}

// rankedForks puts first the forks that are likeliest to be another way to do the job.
func (s *search) rankedForks() []fork {
	for i := range s.forks {
		f := &s.forks[i]
		f.promise = f.before.Probability * f.probability * s.plausibility(f)
	}
	slices.SortStableFunc(s.forks, func(a, b fork) int { return cmp.Compare(b.promise, a.promise) })
	return s.forks
}

// plausibility discounts a fork that is only a slip. A model that is sure of its
// answer gives a misspelling no less probability than another program.
func (s *search) plausibility(f *fork) float64 {
	const anotherProgram, anotherWord, slip = 30, 1, 1e-4
	before, own, other := f.before.Text, s.piece(s.first.tokens[f.length]), s.piece(f.token)
	opensWord := func(piece string) bool { return piece[0] == ' ' || piece[0] == '\n' }
	word := before[strings.LastIndex(before, " ")+1:]
	hesitates := f.probability > 0.03
	switch {
	case other == "", own == "":
		return slip
	case before == "" || word == "|" || word == "&&" || word == "sudo":
		if other[0] == '\n' || other == " " || before != "" && !opensWord(other) || strings.HasPrefix(own, other) && !hesitates {
			return slip
		}
		return anotherProgram
	case s.copiesRequest(before, own) && !(hesitates && opensWord(own) && opensWord(other)):
		return slip * f.probability
	case hesitates:
		return anotherWord
	case opensWord(own) && opensWord(other) && other != " ", strings.Trim(word, "-") == "" && !opensWord(other):
		return anotherWord
	}
	return slip
}

// piece returns a token's text, which for the end of the reply is a newline.
func (s *search) piece(token llama.Token) string {
	if s.vocabulary.Ends(token) {
		return "\n"
	}
	return s.vocabulary.Piece(token)
}

// copiesRequest reports whether the word that next starts or continues stands
// in the request.
func (s *search) copiesRequest(before, next string) bool {
	text := before + next
	word := strings.TrimLeft(text[strings.LastIndexAny(text, ` '"*=:`)+1:], "+-")
	at := strings.Index(s.query.Request, word)
	startsWord := at == 0 || at > 0 && !unicode.IsLetter(rune(s.query.Request[at-1]))
	return word != "" && startsWord && !strings.HasSuffix(text, " -"+word)
}

// take starts a branch at a fork.
func (s *search) take(f fork, sequence llama.Sequence) *branch {
	s.context.Share(mainSequence, sequence, 0, f.length)
	answered := len(s.first.tokens) - s.promptLength
	fairShare := (s.room-len(s.first.tokens))/sideBySide - s.budget.Nodes
	b := &branch{
		Reply: f.before, sequence: sequence, tokens: slices.Clone(s.first.tokens[:f.length]), evaluated: f.length,
		// An alternative far longer than the answer is rambling, and would hold up the rest.
		limit: min(s.first.limit, f.length+fairShare, s.promptLength+2*answered+24),
	}
	s.extend(b, f.choice)
	return b
}

func normalised(text string) string { return strings.Join(strings.Fields(text), " ") }

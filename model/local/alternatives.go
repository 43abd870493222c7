package local

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// rankedForks puts the likeliest first, except that straying from a name or
// number of the request is a slip, not another way to do the job.
func (s *search) rankedForks() []fork {
	const slipDiscount = 1e-4
	for i := range s.forks {
		f := &s.forks[i]
		f.promise = f.before.Probability * f.probability
		if f.before.Text != "" && s.copiesRequest(f.before.Text, s.first.tokens[f.length]) {
			f.promise *= slipDiscount
		}
	}
	slices.SortStableFunc(s.forks, func(a, b fork) int { return cmp.Compare(b.promise, a.promise) })
	return s.forks
}

// copiesRequest reports whether the word that next starts or continues stands
// in the request.
func (s *search) copiesRequest(before string, next llama.Token) bool {
	text := before + s.vocabulary.Piece(next)
	word := strings.TrimLeft(text[strings.LastIndexAny(text, ` '"*=`)+1:], "+-")
	return word != "" && !s.vocabulary.Ends(next) && !strings.HasSuffix(text, " -"+word) && strings.Contains(s.query.Request, word)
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

package local

import (
	"context"
	"slices"
	"strings"
	"time"

	"saysh/llama"
	"saysh/model"
	"saysh/model/local/draft"
)

// A search decodes the replies to one prompt.
type search struct {
	context    *llama.Context
	room       int // the context's size
	vocabulary *llama.Vocabulary
	shortlist  []llama.Token // the context's

	query        model.Query
	promptLength int
	oneLine      bool
	temperature  float64
	avoidRepeats bool
	guesser      *draft.Guesser // nil for prose, which it cannot guess
	budget       draft.Budget
	grammar      *llama.Grammar // nil unless the reply has a form
	grammarErr   error

	first  *branch // the model's own answer
	forks  []fork  // where that could have gone another way
	timing model.Timing
}

// A branch is one reply in the making.
type branch struct {
	model.Reply
	sequence  llama.Sequence
	tokens    []llama.Token // the prompt's and then the reply's
	evaluated int           // how many of them the sequence holds
	limit     int           // how many there may be
	done      bool
}

// finish decodes branches side by side until all are done.
func (s *search) finish(ctx context.Context, branches ...*branch) error {
	branches = slices.Clone(branches)
	for {
		branches = slices.DeleteFunc(branches, func(b *branch) bool { return b.done })
		if len(branches) == 0 {
			return nil
		}
		if err := s.pass(ctx, branches...); err != nil {
			return err
		}
	}
}

// pass runs the model once, and extends each branch by the drafted tokens that
// the model agrees with and then by one of the model's own.
func (s *search) pass(ctx context.Context, branches ...*branch) error {
	elapsed := &s.timing.Decoding
	if branches[0].evaluated < s.promptLength {
		elapsed = &s.timing.Prompt
	}
	defer func(start time.Time) { *elapsed += time.Since(start) }(time.Now())
	s.timing.Passes++

	if b := branches[0]; len(b.tokens)-b.evaluated > llama.MaxBatch-s.budget.Nodes {
		from := b.evaluated
		b.evaluated = min(from+llama.MaxBatch, len(b.tokens)-1)
		return s.context.Decode(ctx, inputs(b.tokens[:b.evaluated], from, b.sequence.Set()))
	}

	batch := newBatch(s.context)
	defer batch.dropDrafts()
	trees := make([]tree, len(branches))
	for i, b := range branches {
		var drafts []draft.Node
		if s.guesser != nil {
			drafts = s.guesser.Tree(b.Text, s.budget)
		}
		trees[i] = batch.add(b, drafts)
	}
	if err := s.context.Decode(ctx, batch.inputs); err != nil {
		return err
	}
	for i, b := range branches {
		batch.accept(b, trees[i], s.follow(b, trees[i]))
	}
	return nil
}

// follow extends a branch for as long as the model's choice is in the tree,
// and returns the batch index of the last token that was.
func (s *search) follow(b *branch, t tree) int {
	for at := t.root; ; {
		choices := s.choices(at)
		if s.avoidRepeats {
			s.discourageRepeats(choices, b.Text)
		}
		chosen := sample(choices, s.temperature)
		if s.grammar != nil {
			chosen = s.fit(chosen, s.context.Logits(at))
		}
		if b == s.first && s.guesser != nil {
			s.noteForks(choices, chosen)
		}
		s.extend(b, chosen)
		next, drafted := t.child(at, chosen.token)
		if b.done || !drafted {
			return at
		}
		at = next
	}
}

// extend adds a token to a branch, and decides whether that is its end.
func (s *search) extend(b *branch, c choice) {
	s.timing.Tokens++
	b.tokens = append(b.tokens, c.token)
	b.Probability *= c.probability
	if s.vocabulary.Ends(c.token) {
		b.done = true
		return
	}
	b.Text += s.vocabulary.Piece(c.token)
	switch {
	case s.oneLine && lineIsComplete(b.Text):
		b.done = true
	case len(b.tokens) >= b.limit, s.grammar == nil && loops(b.tokens[s.promptLength:]):
		b.done, b.CutOff = true, true
	}
}

// lineIsComplete reports whether text has a line that is neither blank, nor a
// fence's opening, nor continued on the next.
func lineIsComplete(text string) bool {
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if strings.HasSuffix(line, "\n") && content != "" && !strings.HasPrefix(content, "```") && !strings.HasSuffix(content, `\`) {
			return true
		}
	}
	return false
}

// loops reports whether tokens end in a pattern repeated for longer than any
// command has reason to. A repeat penalty would also stop that, but it works
// against copying names from the request.
func loops(tokens []llama.Token) bool {
	const minRepeats, minLength, maxPeriod = 4, 32, 32
	for period := 1; period <= maxPeriod; period++ {
		length := max(minRepeats*period, minLength)
		if length > len(tokens) {
			break
		}
		if tail := tokens[len(tokens)-length:]; slices.Equal(tail[period:], tail[:length-period]) {
			return true
		}
	}
	return false
}

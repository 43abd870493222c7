package suggest

import (
	"context"
	"math"
	"slices"
	"strings"

	"saysh/internal/suggest/check"
	"saysh/internal/suggest/intent"
	"saysh/model"
)

// A pool holds the candidates for one request, and draws more when they are needed.
type pool struct {
	judge
	model Translator
	query model.Query
	mask  intent.Mask

	own        candidate // the model's own answer
	candidates []candidate
	chosen     []candidate
	replies    int // in the latest draw
	timing     model.Timing
}

func (s *Suggester) newPool(request Request) *pool {
	request.Text = strings.TrimSpace(request.Text)
	p := &pool{judge: request.judge(), model: s.Model}
	if !request.Raw {
		var earlier strings.Builder
		for _, turn := range request.Earlier {
			earlier.WriteString(turn.Request + "\n" + turn.Command + "\n")
		}
		p.mask = p.checker.Intent.Mask(earlier.String())
	}
	p.query = model.Query{Request: p.mask.Hide(request.Text), Sampling: s.Sampling}
	if request.Raw {
		p.query.Temperature = 0
	}
	for _, turn := range request.Earlier {
		p.query.Earlier = append(p.query.Earlier, model.Turn{Request: p.mask.Hide(turn.Request), Command: p.mask.Hide(turn.Command)})
	}
	return p
}

// each passes on the suggestions, best first, for as long as they are wanted.
func (p *pool) each(ctx context.Context, yield func(Suggestion) bool) error {
	if err := p.draw(ctx, 1); err != nil {
		return err
	}
	for len(p.chosen) < p.Count {
		if len(p.chosen) > 0 || !p.Raw && p.own.worthReplacing() {
			if err := p.drawMore(ctx); err != nil {
				return err
			}
		}
		best, ok := p.take()
		if !ok && p.replies == p.query.Count { // too many were of no use, and the model may have more
			if err := p.draw(ctx, 2*p.Count+1); err != nil {
				return err
			}
			best, ok = p.take()
		}
		if !ok || !yield(p.explained(best)) {
			break
		}
	}
	return nil
}

// drawMore draws the alternatives. Some will be of no use, so it asks for more than are
// wanted, and more again if the model's own answer is known to be wrong.
func (p *pool) drawMore(ctx context.Context) error {
	least := 4
	if !p.Raw && p.own.worst() >= check.Fault {
		least = 7
	}
	return p.draw(ctx, max(least, p.Count+p.Count/3))
}

// draw sees to it that the model has been asked for count replies.
func (p *pool) draw(ctx context.Context, count int) error {
	if p.query.Count >= count {
		return nil
	}
	p.query.Count = count
	result, err := p.model.Translate(ctx, p.query)
	if p.timing.Add(result.Timing); err != nil {
		return err
	}
	p.replies = len(result.Replies)
	for i, reply := range result.Replies {
		first := p.own.Command == ""
		command, err := reply.Command()
		if err != nil && first {
			return err // what the model says in second place to "hello" is no answer either
		} else if err != nil {
			continue
		}
		command.Line = p.mask.Restore(command.Line)
		if p.has(func(c candidate) bool { return c.proposed.Line == command.Line }) {
			continue
		}
		c := p.review(command, reply.Probability)
		if c.likelihood = -float64(i); reply.Probability > 0 {
			c.likelihood = math.Log(reply.Probability)
		}
		if first {
			p.own = c
		}
		if !p.has(c.sameAs) {
			p.candidates = append(p.candidates, c)
		}
	}
	return nil
}

func (p *pool) has(test func(candidate) bool) bool {
	return slices.ContainsFunc(p.candidates, test) || slices.ContainsFunc(p.chosen, test)
}

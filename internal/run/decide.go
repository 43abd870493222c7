package run

import (
	"context"
	"strings"

	"saysh/safety"
)

// decide returns Yes, No or TryIt for the command as it stands after any edits.
func (g *Gate) decide(ctx context.Context, r Request) (Proposal, Choice, error) {
	for edited := false; ; edited = true {
		p, err := g.propose(r)
		switch {
		case edited && p.ParseError != nil:
			g.Streams.Notef("saysh: %v", err)
			p.EditFirst = true // a slip of the finger should not cost the whole edit
		case err != nil:
			g.Asker.Show(p)
			return p, No, err
		case r.Mode == Preview && (!p.ReadsSecret || p.previewErr != nil):
			g.Asker.Show(p)
			return p, TryIt, p.previewErr
		case p.runsUnasked(edited):
			g.Asker.Show(p)
			return p, Yes, nil
		}

		answer, err := g.Asker.Ask(ctx, p)
		switch {
		case err != nil, answer.Choice == No, answer.Edited && strings.TrimSpace(answer.Command) == "":
			return p, No, err
		case answer.Choice == Reconsider, answer.Edited && answer.Command != r.Command:
			r = g.afterEdit(r, answer)
			continue
		}
		// The rules and the files may have changed while the question was open.
		now, err := g.propose(r)
		switch {
		case err != nil:
			return now, No, err
		case now.Risk > p.Risk:
			r.Mode = askingMode(r.Mode)
		case answer.Choice == TryIt || r.Mode == Preview:
			return now, TryIt, now.previewErr
		default:
			return now, Yes, nil
		}
	}
}

// afterEdit is the request for an edited command. What the caller knew about
// the old one no longer holds.
func (g *Gate) afterEdit(r Request, answer Answer) Request {
	if answer.Edited && answer.Command != r.Command {
		r.Command, r.Risk, r.Doubts = answer.Command, safety.Low, nil
		if g.Review != nil {
			r.Doubts = g.Review(r.Command)
		}
	}
	if r.Mode = askingMode(r.Mode); answer.Choice == Yes && r.Mode == Confirm {
		r.Mode = Typed
	}
	return r
}

// askingMode is the mode for a second question.
func askingMode(first Mode) Mode {
	if first == Preview {
		return Preview
	}
	return Confirm
}

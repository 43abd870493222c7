// Package fix proposes corrections for a command that failed. It mends typos
// from what the machine has, and asks a model about the rest. It runs nothing.
package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"saysh/internal/suggest"
	"saysh/model"
	"saysh/safety"
)

// Ask answers a request from a model. It is called only if that is needed.
type Ask func(context.Context, suggest.Request) (suggest.Answer, error)

// Request returns base as the request to fix the failure, in the words that the model was taught.
func (f Failure) Request(base suggest.Request) suggest.Request {
	base.Text, base.Amends = "fix this command: "+strings.TrimSpace(f.Command), true
	if message := f.message(); message != "" {
		base.Text += " -- it failed with: " + message
	}
	return base
}

// Respelt returns the user's own line without its typos or, if it has none,
// with what it plainly lacks. It needs no model.
func (f Failure) Respelt(base suggest.Request) (s suggest.Suggestion, found bool) {
	base.Text = "" // the line is judged alone
	line := strings.TrimSpace(f.Command)
	speller := newSpeller(base.Env, f.Defined)
	mended := speller.mend(strings.TrimPrefix(line, "$ ")) // a prompt that was pasted along
	if mended == line {
		if mended = speller.complete(line, f.Output); mended == "" {
			return s, false
		}
	}
	base.Defined = f.Defined
	return base.Review(mended), true
}

// Suggest returns from one to base.Count corrections, best first. None is the
// failed command itself. With none, the error wraps model.ErrNoCommand.
func (f Failure) Suggest(ctx context.Context, base suggest.Request, ask Ask) ([]suggest.Suggestion, error) {
	request := f.Request(base)
	if err := request.Check(); err != nil {
		return nil, err
	}
	var fixes []suggest.Suggestion
	if s, found := f.Respelt(base); found {
		fixes = append(fixes, s)
	}
	// A model that sees nothing wrong repeats the command, so a larger draw can follow.
	for _, request.Count = range []int{base.Count, min(base.Count+2, suggest.MaxCount)} {
		if len(fixes) == base.Count {
			break
		}
		answer, err := ask(ctx, request)
		if err != nil && (len(fixes) == 0 || ctx.Err() != nil) {
			return nil, err
		} else if err != nil {
			break // asking again would meet the same fault, or repeat its question
		}
		for _, s := range answer.Suggestions {
			known := func(other suggest.Suggestion) bool { return sameWords(other.Command, s.Command) }
			if len(fixes) < base.Count && f.mayBeFixedBy(s, base.Env) && !slices.ContainsFunc(fixes, known) {
				fixes = append(fixes, s)
			}
		}
	}
	if len(fixes) == 0 {
		return nil, fmt.Errorf("%w: found nothing to change in %q\npipe its error text to `saysh fix`, or ask for what you want", model.ErrNoCommand, f.Command)
	}
	return fixes, nil
}

// mayBeFixedBy rules out the failed command itself, and a guess that is riskier
// than it or has none of its programs.
func (f Failure) mayBeFixedBy(s suggest.Suggestion, env safety.Env) bool {
	if same := sameWords(s.Command, f.Command); same || !s.Guess {
		return !same
	}
	failed := safety.Assess(f.Command, env)
	keepsProgram := slices.ContainsFunc(safety.Assess(s.Command, env).Calls, func(call safety.Call) bool {
		return slices.ContainsFunc(failed.Calls, func(old safety.Call) bool { return old.Program == call.Program })
	})
	riskier := s.Risk > failed.Risk || s.Risk >= safety.High && !slices.Equal(s.Reasons, failed.Reasons)
	return keepsProgram && !riskier
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

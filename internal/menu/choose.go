package menu

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/safety"
)

// A step is what the user wants after seeing the options.
type step int

const (
	cancel step = iota
	take
	rephrase
)

func runnable(s suggest.Suggestion) bool { return s.Verdict != suggest.Fail }

func promising(s suggest.Suggestion) bool { return runnable(s) && s.Verdict != suggest.Miss }

// choose never takes an option whose verdict is FAIL.
func (d *dialogue) choose(ctx context.Context, options []suggest.Suggestion) (suggest.Suggestion, step, error) {
	best := slices.IndexFunc(options, promising)
	if best < 0 {
		best = slices.IndexFunc(options, runnable)
		question := "That may not be what you meant. Revise?"
		if best < 0 {
			question = "That cannot be run. Revise?"
		}
		switch revise, err := term.Confirm(ctx, question, false); {
		case err != nil:
			return suggest.Suggestion{}, cancel, err
		case revise:
			return suggest.Suggestion{}, rephrase, nil
		case best < 0:
			return suggest.Suggestion{}, cancel, &safety.RefusedError{Reason: "nothing was run"}
		}
	}
	if len(options) == 1 {
		return options[0], take, nil
	}

	fmt.Fprintln(d.tty, term.Paint(d.tty, term.Dim, fmt.Sprintf("Enter takes %d  r revise  q cancel", best+1)))
	for {
		reply, err := term.Ask(ctx, fmt.Sprintf("Which one? [1-%d]", len(options)))
		if err != nil {
			return suggest.Suggestion{}, cancel, err
		}
		switch strings.ToLower(reply) {
		case "":
			return options[best], take, nil
		case "r", "revise":
			return suggest.Suggestion{}, rephrase, nil
		case "q", "quit", "exit", "cancel", "n", "no":
			return suggest.Suggestion{}, cancel, nil
		}
		switch n, err := strconv.Atoi(reply); {
		case err != nil:
			d.notef("first choose by number; you can then run, edit, preview or copy it")
		case n < 1 || n > len(options):
			d.notef("there is no option %d", n)
		case !runnable(options[n-1]):
			d.notef("option %d cannot be run", n)
		default:
			return options[n-1], take, nil
		}
	}
}

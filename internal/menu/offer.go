package menu

import (
	"context"
	"fmt"
	"syscall"

	"saysh/internal/history"
	"saysh/internal/run"
	"saysh/internal/suggest"
	"saysh/internal/term"
)

// offer takes the chosen option through the gate, and says whether the user wants to revise it.
func (d *dialogue) offer(ctx context.Context, option suggest.Suggestion) (revise bool, err error) {
	if option, err = Complete(ctx, d.request, option, d.tty); err != nil {
		return false, err
	}
	d.showDetails(option)

	var instead history.Action
	gate, asker := *d.Gate, d.Asker
	asker.Offers = []run.Offer{
		{Word: "copy", Take: func() { instead = history.Copied }},
		{Word: "revise", Take: func() { instead = history.Revised }},
	}
	gate.Asker = asker
	outcome, err := gate.Run(ctx, d.runRequest(option))
	d.Turn.Command = outcome.Command

	if instead != "" && outcome.Command != option.Command {
		option = d.request.Review(outcome.Command)
	}
	if exchange := d.Journal.About(d.Turn.Request, option); instead != "" {
		exchange.Note(instead)
	} else {
		exchange.Record(outcome)
	}

	switch {
	case err != nil:
		return false, err
	case instead == history.Copied:
		return false, d.copy(ctx, outcome.Command)
	case outcome.State == run.Declined:
		return instead == history.Revised, nil
	}
	if d.Status = outcome.Status; !failed(d.Status) || ctx.Err() != nil {
		return false, nil
	}
	return term.Confirm(ctx, fmt.Sprintf("It failed with status %d. Revise?", d.Status), false)
}

func (d *dialogue) runRequest(s suggest.Suggestion) run.Request {
	return run.Request{Command: s.Command, Mode: d.Mode, Doubts: s.Doubts(), Risk: s.Risk}
}

func (d *dialogue) runsAtOnce(s suggest.Suggestion) bool {
	return d.Mode == run.Auto && !s.Doubtful() && d.Gate.RunsUnasked(d.runRequest(s))
}

// failed leaves out a command that the user stopped, or whose pager they left.
func failed(status int) bool {
	return status != 0 && status != 128+int(syscall.SIGINT) && status != 128+int(syscall.SIGPIPE)
}

func (d *dialogue) copy(ctx context.Context, command string) error {
	switch program, err := term.Copy(ctx, command); {
	case err != nil:
		return err
	case program == "":
		d.notef("sent to the terminal's clipboard")
	default:
		d.notef("copied with %s", program)
	}
	return nil
}

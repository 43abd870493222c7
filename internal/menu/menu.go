// Package menu answers a request in a dialogue: it shows explained options,
// hands the chosen one to the gate, and revises the request in the user's words.
package menu

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"saysh/internal/history"
	"saysh/internal/run"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
	"saysh/safety"
)

// Options is how many a menu shows unless the user says otherwise.
const Options = 3

// A Menu holds what stays the same from one request to the next.
type Menu struct {
	Suggester *suggest.Suggester
	Gate      *run.Gate
	// Asker is the gate's, to which the menu adds copy and revise.
	Asker run.Terminal
	// Mode is how the gate gets consent. With run.Auto, a best option that
	// needs none runs at once.
	Mode       run.Mode
	Count      int // of options
	SecondLook bool
	Journal    *history.Journal
}

// A Result is how a dialogue ended.
type Result struct {
	// Turn is what a follow-up would refer to: the command that was chosen,
	// or else the best. It is empty if the model gave none.
	Turn model.Turn
	// Status is that of the last command that ran, or 0.
	Status int
}

// A dialogue is a request and its revisions.
type dialogue struct {
	*Menu
	tty     *os.File
	request suggest.Request
	Result
}

// Answer holds the dialogue for a request, which follows up on earlier unless
// that is empty. Cancelling is no error, but it is a *safety.RefusedError if
// no option could be run. Ctrl+C gives context.Canceled.
func (m *Menu) Answer(ctx context.Context, text string, earlier model.Turn) (Result, error) {
	tty, err := term.Open()
	if err != nil {
		return Result{}, err
	}
	defer tty.Close()
	d := dialogue{Menu: m, tty: tty}
	for {
		revise, err := d.round(ctx, text, earlier)
		if revise {
			text, err = term.AskText(ctx, "What should change?")
		}
		if errors.Is(err, io.EOF) {
			return d.Result, nil
		}
		if err != nil || !revise || strings.TrimSpace(text) == "" {
			return d.Result, err
		}
		earlier = d.Turn
	}
}

// round offers the options for one wording, and says whether the user wants to revise it.
func (d *dialogue) round(ctx context.Context, text string, earlier model.Turn) (revise bool, err error) {
	rules, err := d.Gate.Rules()
	if err != nil {
		return false, err
	}
	d.request = suggest.Request{
		Text: text, Count: d.Count, Varied: d.Count > 1, Explain: true,
		Env: safety.CurrentEnv(), Rules: rules, Policy: d.Gate.Policy,
	}
	if earlier != (model.Turn{}) {
		d.request.Earlier = []model.Turn{earlier}
	}
	options, err := d.list(ctx)
	if err != nil {
		return false, err
	}
	d.Turn = model.Turn{Request: wholeRequest(earlier.Request, text), Command: options[0].Command}
	chosen, next, err := d.choose(ctx, options)
	if next == take {
		return d.offer(ctx, chosen)
	}
	action := history.Declined
	if next == rephrase {
		action = history.Revised
	} else if !slices.ContainsFunc(options, runnable) {
		action = history.Withheld
	}
	d.Journal.About(d.Turn.Request, options[0]).Note(action)
	return next == rephrase, err
}

// list shows each option as soon as it is ready, and returns at least one.
func (d *dialogue) list(ctx context.Context) (options []suggest.Suggestion, err error) {
	ready := term.Busy(d.tty, "thinking...")
	defer func() { ready() }()
	for option, err := range d.Suggester.Stream(ctx, d.request) {
		if d.SecondLook {
			option = option.SecondLook()
		}
		ready()
		if err != nil && len(options) > 0 && ctx.Err() == nil {
			d.notef("no more options: %v", err)
			break
		} else if err != nil {
			return nil, err
		}
		options = append(options, option)
		if len(options) == 1 && d.runsAtOnce(option) {
			break
		}
		d.show(len(options), option)
		if len(options) < d.Count {
			ready = term.Busy(d.tty, "thinking...")
		}
	}
	return options, nil
}

// wholeRequest words a request and its revision as one, since a model is shown
// only one earlier turn.
func wholeRequest(earlier, revision string) string {
	if earlier == "" || len(earlier)+len(revision) > suggest.MaxRequestBytes {
		return revision
	}
	return earlier + ", " + revision
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"saysh/internal/menu"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
)

// menu returns a menu as the settings would have it, still without a Suggester.
func (a *app) menu(o runOptions, count int) (*menu.Menu, error) {
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	gate, err := a.gate(settings)
	if err != nil {
		return nil, err
	}
	return &menu.Menu{
		Gate: gate, Asker: a.asker(settings), Mode: o.mode(settings), Journal: a.journal(settings),
		Count: count, SecondLook: settings.QAReview,
	}, nil
}

// interact is -i.
func (a *app) interact(ctx context.Context, o requestOptions) error {
	if o.quiet || o.json || o.raw {
		return usagef("-i does not go with -q, --json or --raw")
	}
	request := suggest.Request{Text: strings.Join(a.words, " "), Count: o.count}
	if err := cmp.Or(o.checkRun(), request.Check()); err != nil {
		return err
	}
	m, err := a.menu(o.run, o.count)
	if err != nil {
		return err
	}
	opened, err := a.openModel(ctx)
	if err != nil {
		return err
	}
	defer opened.Close()
	m.Suggester = suggester(opened, a.loaded)
	result, err := m.Answer(ctx, request.Text, model.Turn{})
	if err == term.ErrNoTerminal {
		return fmt.Errorf("%w\nwithout one, -n 3 prints the options", err)
	} else if err != nil {
		return err
	}
	return exitStatus(result.Status)
}

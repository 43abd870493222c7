package cli

import (
	"context"
	"fmt"
	"io"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/menu"
	"saysh/internal/run"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/safety"
	"saysh/safety/sandbox"
)

// runOptions are the flags that have a suggestion run. Each implies -e.
type runOptions struct {
	execute, auto, ask, edit, preview bool
}

func (o *runOptions) flags() []urfave.Flag {
	return []urfave.Flag{
		boolFlag(&o.execute, "run the command after confirmation", "execute", "e"),
		boolFlag(&o.auto, "as -e, but run unasked a command that only reads", "auto"),
		boolFlag(&o.ask, "as -e, and always ask, whatever the settings say", "ask", "a"),
		boolFlag(&o.edit, "put the command on an editable line, where Enter runs it", "prompt", "p"),
		boolFlag(&o.preview, "show what the command would change, then apply or discard that", "preview"),
	}
}

func (o runOptions) wanted() bool { return o != runOptions{} }

func (o requestOptions) checkRun() error {
	switch {
	case o.run.wanted() && (o.quiet || o.json):
		return usagef("-q and --json only print, so they do not go with -e, --auto, -a, -p or --preview")
	case o.run.edit && o.run.preview:
		return usagef("-p does not go with --preview\nuse -e, whose question has keys for both")
	}
	return nil
}

func (o runOptions) mode(settings *config.Settings) run.Mode {
	switch {
	case o.preview:
		return run.Preview
	case o.edit:
		return run.EditFirst
	case !o.ask && (o.auto || !settings.Safety):
		return run.Auto
	}
	return run.Confirm
}

// gate returns the gate as the settings would have it.
func (a *app) gate(settings *config.Settings) (*run.Gate, error) {
	ceiling, err := sandbox.ParseCeiling(settings.Sandbox)
	if err != nil {
		return nil, usageError{err}
	}
	gate := run.New(a.Streams, ceiling)
	gate.Asker = a.asker(settings)
	gate.Review = func(command string) []string { return suggest.Review(command, safety.CurrentEnv()).Doubts() }
	return gate, nil
}

func (a *app) asker(settings *config.Settings) run.Terminal {
	return run.Terminal{Notes: a.Err, Color: term.ColorNamed(settings.CommandColor)}
}

// runSuggestion leaves stdout to the command, and ends with its status.
func (a *app) runSuggestion(ctx context.Context, request suggest.Request, suggestions []suggest.Suggestion, o runOptions, settings *config.Settings) error {
	gate, err := a.gate(settings)
	if err != nil {
		return err
	}
	for i := 0; settings.QAReview && i < len(suggestions); i++ {
		suggestions[i] = suggestions[i].SecondLook()
	}
	s, err := a.chooseSuggestion(ctx, suggestions)
	if err != nil {
		return err
	}
	if s, err = menu.Complete(ctx, request, s, a.Err); err != nil {
		return err
	}
	s.ShowExplanation(a.Err)
	gate.Recorder = a.journal(settings).About(request.Text, s)
	outcome, err := gate.Run(ctx, run.Request{Command: s.Command, Mode: o.mode(settings), Doubts: s.Doubts(), Risk: s.Risk})
	if err != nil {
		return err
	}
	return exitStatus(outcome.Status)
}

func (a *app) chooseSuggestion(ctx context.Context, suggestions []suggest.Suggestion) (suggest.Suggestion, error) {
	if len(suggestions) == 1 {
		return suggestions[0], nil
	}
	var list io.Writer = a.Err
	if tty, err := term.Open(); err == nil {
		defer tty.Close()
		list = tty
	}
	for i, s := range suggestions {
		fmt.Fprintf(list, "%2d. %s\n", i+1, term.Visible(s.Command))
		s.ShowWarnings(list)
	}
	i, chosen, err := term.Choose(ctx, "Which one?", len(suggestions))
	if err == nil && !chosen {
		err = exitStatus(exitOK)
	}
	return suggestions[i], err
}

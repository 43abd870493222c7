package cli

import (
	"context"
	"fmt"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/ask"
	"saysh/internal/menu"
	"saysh/internal/repl"
	"saysh/internal/term"
	"saysh/model"
	"saysh/safety"
	"saysh/setup"
)

func (a *app) shellCommand() subcommand {
	return subcommand{Command: &urfave.Command{
		Name:  "shell",
		Usage: "a shell for learners: commands run, and llm-exec REQUEST translates",
		Flags: a.modelFlags(),
		Action: func(c *urfave.Context) error {
			return a.session(c.Context, true, runOptions{ask: true})
		},
	}}
}

func (a *app) onTerminal() bool { return term.IsTerminal(a.In) && term.IsTerminal(a.Out) }

// session runs the REPL or the hybrid shell.
func (a *app) session(ctx context.Context, hybrid bool, o runOptions) error {
	if !a.onTerminal() {
		return fmt.Errorf("%w\nsaysh shell is for typing into; in a script, use saysh -q REQUEST", term.ErrNoTerminal)
	}
	m, err := a.menu(o, menu.Options)
	if err != nil {
		return err
	}
	m.Gate.KeepState = true
	if hybrid {
		m.Count, m.Gate.Policy, m.Asker.Wary = 1, safety.HybridShellPolicy(), true
		m.Gate.Asker = m.Asker
	}

	if err := a.pinModelPath(); err != nil {
		return err
	}
	commands, prose := warmModel{open: a.openModel}, warmModel{open: a.openChatModel}
	defer commands.close()
	defer prose.close()
	// A learner can type commands without a model, and fetch one at the first request.
	if _, err := commands.get(ctx); err != nil && !(hybrid && exitCode(err) == exitNoModel) {
		return err
	}
	session := repl.Session{
		Streams: a.Streams, Hybrid: hybrid, Version: version(), Gate: m.Gate, Journal: m.Journal,
		Menu: func(ctx context.Context) (*menu.Menu, error) {
			opened, err := commands.get(ctx)
			m.Suggester = suggester(opened, a.loaded)
			return m, err
		},
		Ask: func(ctx context.Context, question string) error {
			opened, err := prose.get(ctx)
			if err != nil {
				return err
			}
			return a.answer(ctx, opened, ask.Question{Text: question, Sampling: sampling(a.loaded)})
		},
	}
	status, err := session.Run(ctx)
	if err != nil {
		return err
	}
	return exitStatus(status)
}

// pinModelPath keeps a relative path to the model right after a cd.
func (a *app) pinModelPath() error {
	settings, err := a.backendSettings()
	if err == nil && setup.NamesFile(settings.Model) && !usesServer(settings, settings.Model) {
		settings.Model, err = filepath.Abs(settings.Model)
	}
	return err
}

// A warmModel is opened once, and then loads while the user types.
type warmModel struct {
	open        func(context.Context) (model.Model, error)
	model       model.Model
	stopLoading context.CancelFunc
}

func (w *warmModel) get(ctx context.Context) (model.Model, error) {
	if w.model != nil {
		return w.model, nil
	}
	m, err := w.open(ctx)
	if err != nil {
		return nil, err
	}
	w.model = m
	ctx, w.stopLoading = context.WithCancel(context.WithoutCancel(ctx))
	if loader, ok := m.(interface{ Load(context.Context) error }); ok {
		go loader.Load(ctx) // the first request meets the same error, and reports it
	}
	return m, nil
}

func (w *warmModel) close() {
	if w.model != nil {
		w.stopLoading()
		w.model.Close()
	}
}

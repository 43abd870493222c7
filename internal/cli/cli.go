// Package cli is saysh's command line. Each subcommand has a file, with a
// method that declares it and its flags and another that runs it. Errors
// become exit codes in exit.go and nowhere else.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/eval"
	"saysh/internal/history"
	"saysh/internal/term"
	"saysh/llama"
	"saysh/model"
	"saysh/model/resident"
	"saysh/safety/sandbox"
)

// Run is the whole program. It takes os.Args and returns the exit code.
func Run(args []string) int { return newApp().run(args) }

// app is what the commands share. Whatever is costly is made on first use.
type app struct {
	term.Streams
	words []string // the arguments after the flags

	sharedFlags
	loaded        *config.Settings
	variablesRead bool
	picked        string // the answer to -m -
	opened        *history.Journal
	// These are fields so that tests can script the model. The second is for prose.
	openModel, openChatModel func(context.Context) (model.Model, error)
}

func newApp() *app {
	a := &app{Streams: term.System()}
	a.openModel, a.openChatModel = a.configuredModel, a.chatModel
	return a
}

// subcommands lists them in the order that help shows.
func (a *app) subcommands() []subcommand {
	return []subcommand{
		a.askCommand(),
		a.explainCommand(),
		a.fixCommand(),
		a.hookCommand(),
		a.historyCommand(),
		a.shellCommand(),
		a.uiCommand(),
		a.undoCommand(),
		a.guardCommand(),
		a.setupCommand(),
		a.doctorCommand(),
		a.evalCommand(),
		a.configCommand(),
		a.stopCommand(),
		a.datasetCommand(),
	}
}

func (a *app) run(args []string) int {
	sandbox.Init()
	eval.Init()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	llama.OnFatal(func(err error) { os.Exit(a.report(&model.Error{Cause: err})) })

	if len(args) == 3 && args[1] == resident.Flag {
		return a.report(resident.Serve(ctx, args[2]))
	}
	if filepath.Base(args[0]) == askName {
		return a.report(a.dispatch(ctx, append([]string{askName}, args[1:]...)))
	}
	return a.report(a.dispatch(ctx, args[1:]))
}

func (a *app) dispatch(ctx context.Context, args []string) error {
	root, subcommands := a.requestCommand(), a.subcommands()
	call, err := route(args, root.Flags, subcommands)
	if err != nil {
		return err
	}
	a.words = call.words

	// Left to itself, the library prints usage errors on stdout and exits.
	onUsageError := func(_ *urfave.Context, err error, _ bool) error { return usageError{err} }
	root.Writer, root.ErrWriter = a.Out, io.Discard
	root.OnUsageError, root.ExitErrHandler = onUsageError, func(*urfave.Context, error) {}
	root.HideHelpCommand, root.DisableSliceFlagSeparator = true, true
	for _, sub := range subcommands {
		sub.OnUsageError, sub.HideHelpCommand = onUsageError, true
		root.Commands = append(root.Commands, sub.Command)
	}
	return root.RunContext(ctx, append([]string{root.Name}, call.args...))
}

package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/hook"
	"saysh/internal/suggest"
)

type hookOptions struct {
	key    string
	press  bool
	status int
}

func (a *app) hookCommand() subcommand {
	var o hookOptions
	return subcommand{maxWords: 1, Command: &urfave.Command{
		Name:  "hook",
		Usage: "print the key binding for bash, zsh or fish",
		UsageText: `saysh hook bash|zsh|fish

eval "$(saysh hook bash)"   # in ~/.bashrc
eval "$(saysh hook zsh)"    # in ~/.zshrc
saysh hook fish | source    # in ~/.config/fish/config.fish`,
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "key", Usage: "bind `KEY`: ctrl- or alt- and a letter", Value: hook.DefaultKey, Destination: &o.key},
			// These are how the scripts call back.
			&urfave.BoolFlag{Name: "press", Hidden: true, Destination: &o.press},
			&urfave.IntFlag{Name: "ran", Hidden: true, Destination: &o.status},
		},
		Action: func(c *urfave.Context) error {
			if len(a.words) == 0 {
				return usagef("hook needs the name of your shell\ntry: eval \"$(saysh hook bash)\"")
			}
			shell, err := hook.ShellNamed(a.words[0])
			switch {
			case err != nil:
				return usageError{err}
			case o.press:
				return a.press(c.Context, shell)
			case c.IsSet("ran"):
				if settings, err := a.settings(); err == nil { // the press has reported broken ones
					hook.Ran(a.journal(settings), o.status)
				}
				return nil
			}
			return a.printHook(shell, o.key)
		},
	}}
}

func (a *app) printHook(shell hook.Shell, key string) (err error) {
	program := os.Args[0]
	if strings.Contains(program, "/") { // it may not be on PATH
		if program, err = filepath.Abs(program); err != nil {
			return err
		}
	}
	script, err := shell.Script(program, key)
	if err != nil {
		return usageError{err}
	}
	_, err = io.WriteString(a.Out, script)
	return err
}

func (a *app) press(ctx context.Context, shell hook.Shell) error {
	base, err := requestHere("")
	if err != nil {
		return err
	}
	key := hook.Key{Shell: shell, Base: base, Ask: a.suggestOnce, Notes: new(hook.Notes)}
	a.In, a.Err = strings.NewReader(""), key.Notes // the terminal is the line editor's, so nothing may ask
	if settings, err := a.settings(); err == nil { // Ask reports broken ones
		key.Journal = a.journal(settings)
	}
	return key.Press(ctx, a.Out)
}

// suggestOnce opens the model for one request.
func (a *app) suggestOnce(ctx context.Context, request suggest.Request) (suggest.Answer, error) {
	settings, err := a.settings()
	if err != nil {
		return suggest.Answer{}, err
	}
	m, err := a.openModel(ctx)
	if err != nil {
		return suggest.Answer{}, err
	}
	defer m.Close()
	return suggester(m, settings).Suggest(ctx, request)
}

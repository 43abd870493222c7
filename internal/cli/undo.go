package cli

import (
	urfave "github.com/urfave/cli/v2"

	"saysh/internal/run"
	"saysh/safety/sandbox"
)

func (a *app) undoCommand() subcommand {
	return subcommand{Command: &urfave.Command{
		Name:  "undo",
		Usage: "take back the last change that was applied from a preview",
		UsageText: `saysh --preview rename all jpeg files to jpg
saysh undo`,
		Flags: []urfave.Flag{a.configFlag()},
		// It runs no command, and must work even if the settings are broken.
		Action: func(*urfave.Context) error { return run.New(a.Streams, sandbox.Static).Undo() },
	}}
}

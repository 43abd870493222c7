package cli

import (
	"errors"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/files"
	"saysh/model/resident"
)

func (a *app) stopCommand() subcommand {
	return subcommand{Command: &urfave.Command{
		Name:   "stop",
		Usage:  "end the background process that keeps the model loaded",
		Flags:  []urfave.Flag{a.configFlag()},
		Action: func(*urfave.Context) error { return a.stop() },
	}}
}

func (a *app) stop() error {
	switch err := resident.Stop(files.RuntimeDir()); {
	case errors.Is(err, resident.ErrNotRunning):
		a.Notef("%v", err)
	case err != nil:
		return err
	default:
		a.Notef("stopped the resident")
	}
	return nil
}

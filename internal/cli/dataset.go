package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/files"
	"saysh/model/train"
)

// rowsPerTestRow sets the size of the test split.
const rowsPerTestRow = 20

type datasetOptions struct {
	train.Options
	format, output, test string
	templates, exclude   urfave.StringSlice
}

func (a *app) datasetCommand() subcommand {
	var o datasetOptions
	return subcommand{Command: &urfave.Command{
		Name:  "dataset",
		Usage: "write requests and commands as JSON Lines, to train a model on",
		UsageText: `saysh dataset --count 100
saysh dataset --output train.jsonl --test test.jsonl`,
		Flags: []urfave.Flag{
			&urfave.IntFlag{Name: "count", Value: 15000, Usage: "write `N` training rows", Destination: &o.Count},
			&urfave.Uint64Flag{Name: "seed", Value: 1, Usage: "the same `N` gives the same rows", Destination: &o.Seed},
			&urfave.StringFlag{Name: "format", Value: string(train.Rows), Usage: "write in `FORMAT`: rows, chat or chat-json", Destination: &o.format},
			&urfave.StringFlag{Name: "output", Usage: "write to `FILE` in place of stdout", Destination: &o.output},
			&urfave.StringFlag{Name: "test", Usage: "also write a test split, with other wordings, to `FILE`", Destination: &o.test},
			&urfave.StringSliceFlag{Name: "templates", Usage: "add the grammar files in `DIR`", KeepSpace: true, Destination: &o.templates},
			&urfave.StringSliceFlag{Name: "exclude", Usage: "leave out the requests in the JSON Lines file `TASKS`", KeepSpace: true, Destination: &o.exclude},
		},
		Action: func(c *urfave.Context) error { return a.dataset(c.Context, o) },
	}}
}

func (a *app) dataset(ctx context.Context, o datasetOptions) error {
	format, err := train.ParseFormat(o.format)
	if err != nil {
		return usageError{err}
	}
	if o.Count < 1 || o.Count > train.MaxCount {
		return usagef("--count %d is not between 1 and %d", o.Count, train.MaxCount)
	}
	if o.test != "" {
		if filepath.Clean(o.test) == filepath.Clean(o.output) {
			return usagef("--output and --test are both %q", o.test)
		}
		o.TestCount = max(1, o.Count/rowsPerTestRow)
	}
	for _, tasks := range o.exclude.Value() {
		requests, err := train.ReadRequests(tasks)
		if err != nil {
			return err
		}
		o.Exclude = append(o.Exclude, requests...)
	}
	grammar, err := train.Load(o.templates.Value()...)
	if err != nil {
		return err
	}
	dataset, err := grammar.Generate(ctx, o.Options)
	if err != nil {
		return err
	}
	if o.test != "" {
		if err := writeRows(o.test, format, dataset.Test); err != nil {
			return err
		}
	}
	if o.output == "" {
		return format.Write(a.Out, dataset.Train)
	}
	return writeRows(o.output, format, dataset.Train)
}

// writeRows replaces a file in one step, but writes through a pipe, a device
// or a link, such as /dev/stdout.
func writeRows(path string, format train.Format, rows []train.Row) error {
	write := func(w io.Writer) error { return format.Write(w, rows) }
	switch info, err := os.Lstat(path); {
	case err != nil:
		return files.Replace(path, 0o666, write)
	case info.Mode().IsRegular():
		return files.Replace(path, info.Mode(), write)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

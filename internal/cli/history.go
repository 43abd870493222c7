package cli

import (
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/files"
	"saysh/internal/history"
	"saysh/internal/term"
)

type historyOptions struct {
	search      string
	count       int
	json, clear bool
}

func (a *app) historyCommand() subcommand {
	var o historyOptions
	return subcommand{Command: &urfave.Command{
		Name:  "history",
		Usage: "list past requests and what became of them",
		UsageText: `saysh history
saysh history --search 'tar backup' -n 5
saysh history --clear`,
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "search", Aliases: []string{"s"}, Usage: "only entries that have all these `WORDS`", Destination: &o.search},
			&urfave.IntFlag{Name: "num", Aliases: []string{"n"}, Usage: "only the last `N` entries; 0 is all", Destination: &o.count,
				DefaultText: "20 on a terminal, else all"},
			boolFlag(&o.json, "print one JSON object for each entry", "json"),
			boolFlag(&o.clear, "erase the history, or with --search what that finds", "clear"),
			a.configFlag(),
		},
		Action: func(c *urfave.Context) error {
			if c.IsSet("search") && strings.TrimSpace(o.search) == "" { // with --clear, it would erase everything
				return usagef("--search needs a word")
			}
			return a.history(o, c.IsSet("num"))
		},
	}}
}

const screenfulOfEntries = 20

func (a *app) history(o historyOptions, counted bool) error {
	store := history.NewStore(files.StateDir())
	defer store.Close()
	switch {
	case o.count < 0:
		return usagef("the number of entries cannot be %d", o.count)
	case o.clear && counted:
		return usagef("-n does not go with --clear\nuse --search to erase some entries only")
	case o.clear:
		count, err := store.Clear(o.search)
		if err == nil {
			a.Notef("entries erased: %d", count)
		}
		return err
	case !counted && term.IsTerminal(a.Out):
		o.count = screenfulOfEntries
	}
	entries, err := store.Search(o.search, o.count)
	switch {
	case err != nil:
		return err
	case o.json:
		return printJSON(a.Out, entries...)
	case len(entries) == 0:
		a.Notef("no entries")
	}
	return history.Show(a.Out, entries)
}

// journal returns the Journal that every front end records in. Ask for it
// before the model works, so that it is ready by the time of the answer.
func (a *app) journal(settings *config.Settings) *history.Journal {
	if a.opened == nil {
		a.opened = history.Open(settings, func(err error) { a.Notef("saysh: not recorded: %v", err) })
	}
	return a.opened
}

package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/term"
)

func (a *app) configCommand() subcommand {
	var asJSON, trust, distrust bool
	return subcommand{Command: &urfave.Command{
		Name:      "config",
		Usage:     "list the settings, or change them",
		UsageText: "saysh config\nsaysh config --set threads=2 --set idle_timeout=0",
		Flags: append([]urfave.Flag{
			&urfave.StringSliceFlag{Name: "set", Usage: "check and save `KEY=VALUE`"},
			boolFlag(&asJSON, "print one JSON object for each setting", "json"),
			boolFlag(&trust, "use this folder's .env, for as long as it stays as it is", "trust-env"),
			boolFlag(&distrust, "stop using this folder's .env", "distrust-env"),
		}, a.modelFlags()...),
		Action: func(c *urfave.Context) error {
			switch {
			case (trust || distrust) && c.NumFlags() > 1:
				return usagef("--trust-env and --distrust-env take no other flag")
			case trust, distrust:
				return a.trustDotEnv(trust)
			case c.IsSet("set"):
				return a.changeSettings(c.StringSlice("set"))
			}
			return a.listSettings(asJSON)
		},
	}}
}

func (a *app) changeSettings(assignments []string) error {
	changes := map[string]string{}
	for _, assignment := range assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return usagef("--set takes KEY=VALUE, not %q", assignment)
		}
		changes[key] = value
	}
	if err := config.Save(a.settingsPath(), changes); err != nil {
		return err
	}
	a.Notef("saved in %s", a.settingsPath())
	return nil
}

func (a *app) trustDotEnv(trust bool) error {
	path, server, err := config.TrustDotEnv(trust)
	switch {
	case err != nil:
		return err
	case !trust:
		a.Notef("%s is not trusted", path)
	case server != "":
		a.Notef("%s is trusted until it changes; it sends requests to %s", path, server)
	default:
		a.Notef("%s is trusted until it changes", path)
	}
	return nil
}

func (a *app) listSettings(asJSON bool) error {
	settings, err := a.backendSettings()
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(a.Out, settings.Entries()...)
	}
	a.Notef("settings file: %s", a.settingsPath())
	table := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', 0)
	for _, entry := range settings.Entries() {
		fmt.Fprintf(table, "%s\t%s\t(%s)\n", entry.Key, term.VisibleLine(fmt.Sprint(entry.Value)), term.VisibleLine(string(entry.Source)))
	}
	return table.Flush()
}

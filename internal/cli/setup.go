package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/files"
	"saysh/internal/term"
	"saysh/model/local"
	"saysh/model/resident"
	"saysh/setup"
)

type setupOptions struct {
	size, model, bundle, from                string
	auto, copy, dryRun, printURLs, uninstall bool
}

func (a *app) setupCommand() subcommand {
	var o setupOptions
	return subcommand{Command: &urfave.Command{
		Name:  "setup",
		Usage: "install a model",
		UsageText: `saysh setup
saysh setup --size tiny --auto
saysh setup --model ./model.gguf --copy
saysh setup --bundle saysh.tar.zst`,
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "size", Usage: "install the model `NAME`: " + strings.Join(setup.Sizes(), ", "), Destination: &o.size},
			boolFlag(&o.auto, "do not ask", "auto"),
			&urfave.StringFlag{Name: "model", Usage: "link to the GGUF file, or the folder of tiny's base, at `PATH`", Destination: &o.model},
			boolFlag(&o.copy, "with --model, copy in place of linking", "copy"),
			boolFlag(&o.dryRun, "say what would be done", "dry-run"),
			boolFlag(&o.printURLs, "print how to get a model onto an offline machine", "print-urls"),
			&urfave.StringFlag{Name: "bundle", Usage: "pack saysh and its model into `FILE`", Destination: &o.bundle},
			&urfave.StringFlag{Name: "from", Usage: "verify and install the bundle in `FILE`", Destination: &o.from},
			boolFlag(&o.uninstall, "remove everything that saysh has stored", "uninstall"),
			a.configFlag(),
		},
		Action: func(c *urfave.Context) error {
			if err := o.check(c); err != nil {
				return err
			}
			err := a.setup(c.Context, o)
			if err == nil && o.dryRun {
				a.Notef("That was a dry run.")
			}
			if errors.Is(err, term.ErrNoTerminal) {
				return fmt.Errorf("%w\nadd --auto to go ahead without asking", err)
			}
			return err
		},
	}}
}

func (o setupOptions) check(c *urfave.Context) error {
	for _, name := range []string{"size", "model", "bundle", "from"} {
		if c.IsSet(name) && c.String(name) == "" { // such as an unset variable in a script
			return usagef("--%s needs a value", name)
		}
	}
	for _, exclusive := range [][]string{{"model", "print-urls", "bundle", "from", "uninstall"}, {"size", "from", "uninstall"}} {
		if given := slices.DeleteFunc(exclusive, func(name string) bool { return !c.IsSet(name) }); len(given) > 1 {
			return usagef("--%s and --%s do not go together", given[0], given[1])
		}
	}
	if o.copy && o.model == "" {
		return usagef("--copy needs --model PATH")
	}
	if err := setup.CheckSize(o.size); o.size != "" && err != nil {
		return usageError{err}
	}
	return nil
}

func (a *app) setup(ctx context.Context, o setupOptions) (err error) {
	installer := setup.Installer{Streams: a.Streams, DryRun: o.dryRun, TryModel: tryModel}
	if !o.auto {
		installer.Confirm = term.Confirm
	}
	switch {
	case o.printURLs:
		return setup.PrintURLs(a.Out, o.size)
	case o.uninstall:
		return installer.Uninstall(ctx, ourLinks(), stopResident)
	case o.bundle != "":
		return a.bundle(ctx, installer, o)
	case o.from != "":
		err = installer.Unbundle(ctx, o.from)
	case o.model != "":
		err = installer.Adopt(ctx, o.model, o.size, o.copy)
	default:
		err = installer.Install(ctx, o.size)
	}
	if err == nil && !o.dryRun {
		a.noteNextStep()
	}
	return err
}

func (a *app) bundle(ctx context.Context, installer setup.Installer, o setupOptions) error {
	a.model = o.size
	settings, err := a.settings()
	if err != nil {
		return err
	}
	path, err := os.Executable()
	if err != nil {
		return err
	}
	return installer.Bundle(ctx, o.bundle, settings.Model, setup.Binary{Path: path, Build: buildName()})
}

// tryModel keeps a file that does not load from becoming the default.
func tryModel(path string) error {
	m, err := local.Open(local.Options{Path: path, Threads: 1})
	if err != nil {
		return fmt.Errorf("%v\nnothing was installed", err) // a failure of setup, not of generation
	}
	return m.Close()
}

func stopResident() error {
	if err := resident.Stop(files.RuntimeDir()); !errors.Is(err, resident.ErrNotRunning) {
		return err
	}
	return nil
}

// noteNextStep also warns if requests will not use what was just set up.
func (a *app) noteNextStep() {
	settings, err := a.backendSettings()
	if err != nil {
		a.Notef("The settings need mending first: %v", err)
		return
	}
	if usesServer(settings, settings.Model) {
		a.Notef("Your settings send requests to a server, though. To change that: saysh --init")
		return
	}
	installed, _ := setup.Locate("")
	if chosen, _ := setup.Locate(settings.Model); chosen.Path == installed.Path {
		a.Notef("Try: saysh find files bigger than 100MB")
		return
	}
	a.Notef("Your settings choose the model %q, though. To use the default: %s", settings.Model, unsetModelCommand(settings))
}

// unsetModelCommand returns what to type to go back to the default model.
func unsetModelCommand(settings *config.Settings) string {
	switch settings.Source("model") {
	case config.Environment:
		return "unset SAYSH_MODEL"
	case config.Flag:
		return "saysh doctor  # without -m"
	}
	return "saysh config --set model="
}

// locateModel is setup.Locate, except that a person at a terminal is offered
// the model of the catalogue that is missing.
func (a *app) locateModel(ctx context.Context, name string) (setup.Model, error) {
	file, missing := setup.Locate(name)
	obtainable := errors.Is(missing, setup.ErrNoModel) && (name == "" || setup.CheckSize(name) == nil)
	if !obtainable || !term.IsTerminal(a.In) || !term.IsTerminal(a.Err) {
		return file, missing
	}
	a.Notef("saysh needs a model first. After this download it works offline.")
	installer := setup.Installer{Streams: a.Streams, Confirm: term.Confirm, KeepDefault: true}
	switch err := installer.Install(ctx, name); {
	case errors.Is(err, setup.ErrDeclined), errors.Is(err, term.ErrNoTerminal):
		return file, missing
	case err != nil:
		return file, err
	}
	return setup.Locate(name)
}

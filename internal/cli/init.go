package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"saysh/internal/config"
	"saysh/internal/files"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/safety"
	"saysh/setup"
)

const trialRequest = "list the files in this folder"

// wizard is --init. It changes nothing that the user has not said yes to.
func (a *app) wizard(ctx context.Context) error {
	if len(a.words) > 0 {
		return usagef("--init takes no request")
	}
	tty, err := term.Open()
	if err != nil {
		return fmt.Errorf("%w\na script can use `saysh config --set KEY=VALUE`", err)
	}
	tty.Close()
	if copied, err := a.offerNlshSettings(ctx); err != nil {
		return err
	} else if !copied {
		if err := a.configure(ctx); is[exitStatus](err) || errors.Is(err, io.EOF) {
			a.Notef("Nothing was saved.")
			return nil
		} else if err != nil {
			return err
		}
	}
	a.noteOverrides()
	return a.offerLinks(ctx)
}

// offerNlshSettings is for a user who has no settings here yet.
func (a *app) offerNlshSettings(ctx context.Context) (copied bool, err error) {
	theirs := filepath.Join(filepath.Dir(files.ConfigDir()), "nlsh", "config.json")
	if !files.Exists(theirs) || files.Exists(a.settingsPath()) {
		return false, nil
	}
	if yes, err := term.Confirm(ctx, "Copy nlsh's settings from "+term.VisibleLine(theirs)+"?", true); !yes {
		return false, err
	}
	if err := config.Import(a.settingsPath(), theirs); err != nil {
		a.Notef("They cannot be used: %v", err)
		return false, nil
	}
	a.Notef("Saved in %s. `saysh doctor` checks them.", a.settingsPath())
	return true, nil
}

// A draft is settings that are in force for the wizard, but not yet saved.
type draft struct {
	*config.Settings
	changes map[string]string
}

func (d draft) change(key, value string) error {
	d.changes[key] = value
	return d.Set(key, value, config.Flag)
}

func (a *app) configure(ctx context.Context) error {
	path := a.settingsPath()
	if !files.Exists(path) { // --config may name a file to make
		a.loaded, _ = config.Load(config.DefaultPath())
	}
	settings, err := a.backendSettings()
	if err != nil {
		return err
	}
	d := draft{settings, map[string]string{}}
	d.ByBaseURL = false
	if err := a.chooseBackend(ctx, d); err != nil {
		return err
	}
	err = a.tryModel(ctx, settings)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		a.Notef("That did not work: %v", err)
	}
	if yes, err := term.Confirm(ctx, "Save this in "+term.VisibleLine(path)+"?", err == nil); !yes {
		return cmp.Or(err, error(exitStatus(exitOK)))
	}
	if err := config.Save(path, d.changes); err != nil {
		return err
	}
	a.Notef("Saved.")
	return nil
}

func (a *app) chooseBackend(ctx context.Context, d draft) error {
	kinds := serverKinds(d.Settings)
	titles := []string{"the built-in model, on this machine"}
	for _, kind := range kinds {
		titles = append(titles, kind.title)
	}
	i, err := a.pick(ctx, "Which backend?", titles)
	if err != nil {
		return err
	}
	var names []string
	if i == 0 {
		names, err = setup.Installed(), d.change("api", config.Builtin)
	} else {
		names, err = a.chooseServer(ctx, d, kinds[i-1])
	}
	if err != nil {
		return err
	}
	switch {
	case len(names) > 1:
		if i, err = a.pick(ctx, "Which model?", names); err != nil {
			return err
		}
		return d.change("model", names[i])
	case d.API == config.Builtin:
		return d.change("model", "") // so that it follows `saysh setup`
	}
	a.Notef("Its one model is %s.", term.VisibleLine(names[0]))
	return d.change("model", names[0])
}

// chooseServer asks for an address until one has models, and returns their names.
func (a *app) chooseServer(ctx context.Context, d draft, kind serverKind) (names []string, err error) {
	if err := d.change("api", string(kind.api)); err != nil {
		return nil, err
	}
	address := cmp.Or(kind.address, kind.api.DefaultURL())
	for {
		shown := cmp.Or(term.VisibleLine(config.WithoutSecrets(address)), "such as http://localhost:8000/v1")
		typed, err := term.Ask(ctx, "Its address? ["+shown+"; q ends]")
		if err != nil || typed == "q" || cmp.Or(typed, address) == "" {
			return nil, cmp.Or(err, io.EOF)
		}
		if err = d.change(kind.addressKey, cmp.Or(typed, address)); err == nil {
			address = cmp.Or(typed, address)
			// The user may have put a key in the .env since the last try.
			if _, err = d.ReadVariables(); err == nil {
				names, err = a.serverModels(ctx, d.Settings)
			}
		}
		if err == nil || ctx.Err() != nil {
			return names, err
		}
		a.Notef("%v", err)
	}
}

func (a *app) tryModel(ctx context.Context, settings *config.Settings) error {
	m, err := a.openModel(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	a.Notef("Trying it: %s", trialRequest)
	answer, err := suggester(m, settings).Suggest(ctx, suggest.Request{Text: trialRequest, Count: 1, Env: safety.CurrentEnv()})
	if err == nil {
		a.Notef("  %s", answer.Suggestions[0].Command)
	}
	return err
}

// noteOverrides warns of variables that beat what was just saved.
func (a *app) noteOverrides() {
	settings, err := config.Load(a.settingsPath())
	if err != nil {
		return
	}
	if _, err := settings.ReadVariables(); err != nil {
		return
	}
	keys := []string{"api", "model"}
	for _, kind := range serverKinds(settings) {
		if string(kind.api) == settings.API {
			keys = append(keys, kind.addressKey)
		}
	}
	for _, key := range keys {
		if source := settings.Source(key); source != config.File && source != config.Default {
			a.Notef("A variable (%s) overrides %s, though: see `saysh config`.", source, key)
		}
	}
}

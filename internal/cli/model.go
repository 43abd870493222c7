package cli

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"saysh/internal/config"
	"saysh/internal/files"
	"saysh/internal/history"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
	"saysh/model/local"
	"saysh/model/resident"
	"saysh/setup"
)

// pickModel is the value of -m that asks for a list to choose from.
const pickModel = "-"

// configuredModel returns the model that the settings name. It loads nothing.
func (a *app) configuredModel(ctx context.Context) (model.Model, error) {
	return a.backend(ctx, func(file setup.Model, settings *config.Settings) (model.Model, error) {
		return a.builtinModel(file, settings), nil
	})
}

// backend returns the server's model that the settings name, or else what open
// makes of the file that they name.
func (a *app) backend(ctx context.Context, open func(setup.Model, *config.Settings) (model.Model, error)) (model.Model, error) {
	settings, err := a.backendSettings()
	if err != nil {
		return nil, err
	}
	name := cmp.Or(a.picked, settings.Model)
	if name == pickModel {
		if name, err = a.pickFromBackend(ctx, settings); err != nil {
			return nil, err
		}
		a.picked = name
	}
	if settings.Model == pickModel && settings.API != config.Builtin || usesServer(settings, name) {
		return a.serverModel(settings, name)
	}
	file, err := a.locateModel(ctx, name)
	if err != nil {
		return nil, err
	}
	return open(file, settings)
}

func (a *app) builtinModel(file setup.Model, settings *config.Settings) *resident.Client {
	threads, _ := local.Threads(settings.Threads)
	if cpus := runtime.GOMAXPROCS(0); threads > cpus {
		a.Notef("%d threads are more than the CPUs that saysh may use (%d), which can make an answer take minutes.", threads, cpus)
	}
	client := &resident.Client{
		Options: local.Options{
			Path: file.Path, Profile: file.Profile,
			Threads: threads, Kernels: settings.Kernels, CacheDir: files.CacheDir(),
		},
		IdleTimeout: time.Duration(settings.IdleTimeout) * time.Second,
	}
	if !a.oneshot {
		client.Dir = files.RuntimeDir()
	}
	return client
}

// pickFromBackend asks which model to use. With none installed, it leaves the
// choice to the default.
func (a *app) pickFromBackend(ctx context.Context, settings *config.Settings) (name string, err error) {
	names := setup.Installed()
	if settings.API != config.Builtin {
		names, err = a.serverModels(ctx, settings)
	}
	if len(names) == 0 {
		return "", err
	}
	i, err := a.pick(ctx, "Which model?", names)
	return names[i], err
}

// pick lists items and asks for one. Choosing none ends the program.
func (a *app) pick(ctx context.Context, question string, items []string) (int, error) {
	for i, item := range items {
		a.Notef("%2d. %s", i+1, term.VisibleLine(item))
	}
	i, chosen, err := term.Choose(ctx, question, len(items))
	if err == nil && !chosen {
		err = exitStatus(exitOK)
	}
	return i, err
}

func sampling(settings *config.Settings) model.Sampling {
	return model.Sampling{MaxTokens: settings.MaxTokens, Temperature: settings.Temperature}
}

// suggester returns a Suggester for a model, as the settings would have it.
func suggester(m model.Model, settings *config.Settings) *suggest.Suggester {
	return &suggest.Suggester{Model: history.NewLog(settings).Watch(m), Sampling: sampling(settings)}
}

package cli

import (
	"context"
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
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	name := settings.Model
	if name == pickModel {
		if name, err = a.pick(ctx, setup.Installed()); err != nil {
			return nil, err
		}
	}
	file, err := a.locateModel(ctx, name)
	if err != nil {
		return nil, err
	}
	return a.builtinModel(file, settings), nil
}

func (a *app) builtinModel(file setup.Model, settings *config.Settings) *resident.Client {
	threads, _ := local.Threads(settings.Threads)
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

// pick asks which of the models to use. With none, it leaves the choice to the default.
func (a *app) pick(ctx context.Context, names []string) (string, error) {
	if len(names) == 0 {
		return "", nil
	}
	for i, name := range names {
		a.Notef("%2d. %s", i+1, name)
	}
	i, chosen, err := term.Choose(ctx, "Which model?", len(names))
	if err != nil {
		return "", err
	}
	if !chosen {
		return "", exitStatus(exitOK)
	}
	return names[i], nil
}

// suggester returns a Suggester for a model, as the settings would have it.
func suggester(m model.Model, settings *config.Settings) *suggest.Suggester {
	return &suggest.Suggester{
		Model:    history.NewLog(settings).Watch(m),
		Sampling: model.Sampling{MaxTokens: settings.MaxTokens, Temperature: settings.Temperature},
	}
}

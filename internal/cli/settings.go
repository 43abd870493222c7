package cli

import (
	"cmp"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
)

// sharedFlags mean the same for every command that declares them.
type sharedFlags struct {
	configPath          string
	api, model, threads string // as typed, since the settings validate them
	oneshot             bool
}

func (a *app) configFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "config", Usage: "use the settings file at `PATH`", Destination: &a.configPath}
}

// modelFlags are for the commands that use a model.
func (a *app) modelFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "model", Aliases: []string{"m"}, Destination: &a.model,
			Usage: "use `MODEL`: a name from the catalogue, a GGUF file or a server's model; - picks from a list"},
		&urfave.StringFlag{Name: "api", Usage: "use the backend `NAME`: builtin, ollama, llama_cpp or openai", Destination: &a.api},
		&urfave.StringFlag{Name: "threads", Usage: "decode on `N` threads", Destination: &a.threads},
		boolFlag(&a.oneshot, "answer in this process, and leave no resident behind", "oneshot"),
		a.configFlag(),
	}
}

func boolFlag(place *bool, usage, name string, aliases ...string) urfave.Flag {
	return &urfave.BoolFlag{Name: name, Aliases: aliases, Usage: usage, Destination: place, DisableDefaultText: true}
}

func (a *app) settingsPath() string { return cmp.Or(a.configPath, config.DefaultPath()) }

// settings returns the settings in force, flags included.
func (a *app) settings() (*config.Settings, error) {
	if a.loaded != nil {
		return a.loaded, nil
	}
	settings, err := config.Load(a.settingsPath())
	if err != nil {
		return nil, err
	}
	for key, value := range map[string]string{"api": a.api, "model": a.model, "threads": a.threads} {
		if value != "" {
			if err := settings.Set(key, value, config.Flag); err != nil {
				return nil, err
			}
		}
	}
	a.loaded = settings
	return settings, nil
}

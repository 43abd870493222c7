package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/agent"
	"saysh/internal/config"
	"saysh/internal/term"
	"saysh/internal/webui"
	"saysh/model"
	"saysh/model/local"
	"saysh/model/resident"
)

type uiOptions struct {
	workspace            string
	noBrowser, translate bool
}

func (a *app) uiCommand() subcommand {
	var o uiOptions
	return subcommand{Command: &urfave.Command{
		Name:  "ui",
		Usage: "open a page on which an agent does tasks of several steps",
		Flags: append([]urfave.Flag{
			&urfave.StringFlag{Name: "workspace", Usage: "work in `FOLDER`", Value: ".", Destination: &o.workspace},
			boolFlag(&o.noBrowser, "only print the link", "no-browser"),
			translateFlag(&o.translate),
		}, a.modelFlags()...),
		Action: func(c *urfave.Context) error { return a.ui(c.Context, o) },
	}}
}

func translateFlag(place *bool) urfave.Flag {
	return boolFlag(place, "have the agent ask for one command a step, for a model that cannot call tools", "translate")
}

func (a *app) ui(ctx context.Context, o uiOptions) error {
	workspace, err := agent.OpenWorkspace(o.workspace)
	if err != nil {
		return usageError{err}
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	gate, err := a.gate(settings)
	if err != nil {
		return err
	}
	m, err := a.openModel(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	server, err := webui.Listen(agent.New(agent.Options{
		Workspace: workspace, Gate: gate, Journal: a.journal(settings), Limits: agent.DefaultLimits(),
		Suggester: suggester(m, settings), Chatter: toolCaller(m, settings, o.translate),
	}), modelLabel(m, settings))
	if err != nil {
		return err
	}

	a.Notef("The agent works in %s. A link opens its page once; Enter makes another, and Ctrl+C ends it.", workspace.Dir)
	link := server.Link()
	fmt.Fprintln(a.Out, link)
	if !o.noBrowser {
		if err := server.OpenBrowser(link); err != nil {
			a.Notef("saysh: %v\nopen the link yourself", err)
		}
	}
	if term.IsTerminal(a.In) && term.InForeground() {
		go func() {
			for lines := bufio.NewScanner(a.In); lines.Scan(); {
				fmt.Fprintln(a.Out, server.Link())
			}
		}()
	}
	return server.Serve(ctx)
}

// toolCaller returns the model, or nil if it only translates.
func toolCaller(m model.Model, settings *config.Settings, translate bool) agent.Chatter {
	if builtin, ok := m.(*resident.Client); ok {
		translate = translate || local.OnlyTranslates(builtin.Options.Path, builtin.Options.Profile)
	}
	if translate || model.NamesTranslator(modelLabel(m, settings)) {
		return nil
	}
	return m
}

func modelLabel(m model.Model, settings *config.Settings) string {
	if builtin, ok := m.(*resident.Client); ok {
		return strings.TrimSuffix(filepath.Base(builtin.Options.Path), ".gguf")
	}
	return cmp.Or(settings.Model, string(settings.API))
}

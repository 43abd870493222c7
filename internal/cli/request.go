package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/history"
	"saysh/internal/menu"
	"saysh/internal/suggest"
	"saysh/model"
	"saysh/safety"
)

type requestOptions struct {
	count                        int
	quiet, json, timing, version bool
	raw, explain, init, menu     bool
	run                          runOptions
}

// answerFlags shape an answer, whatever was asked.
func (o *requestOptions) answerFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.IntFlag{Name: "num", Aliases: []string{"n"}, Usage: "print `N` alternatives, best first", Value: 1, Destination: &o.count},
		boolFlag(&o.quiet, "print the bare command, and nothing if it is dangerous", "quiet", "q"),
		boolFlag(&o.json, "print one JSON object for each suggestion", "json"),
		boolFlag(&o.explain, "explain each part of the command", "explain", "x"),
	}
}

// requestCommand is saysh without a subcommand.
func (a *app) requestCommand() *urfave.App {
	var o requestOptions
	return &urfave.App{
		Name:  "saysh",
		Usage: "say what you want, and get the shell command, offline",
		UsageText: `saysh [flags] REQUEST...
saysh COMMAND [flags]

saysh find files bigger than 100MB in this folder
saysh -n 3 count the lines in all go files`,
		Flags: slices.Concat(o.answerFlags(), []urfave.Flag{
			boolFlag(&o.menu, "choose among three explained options, then run, edit, copy or revise", "interactive", "i"),
			boolFlag(&o.raw, "give the model's own answer, not repaired or ranked", "raw"),
			boolFlag(&o.timing, "show where the time went", "timing", "t"),
			boolFlag(&o.init, "choose a backend and a model, step by step", "init"),
			boolFlag(&o.version, "print the version", "version"),
		}, o.run.flags(), a.modelFlags()),
		Action: func(c *urfave.Context) error {
			switch {
			case o.version:
				_, err := fmt.Fprintln(a.Out, "saysh", version())
				return err
			case o.init:
				return a.wizard(c.Context)
			case len(a.words) == 0 && a.onTerminal() && !o.quiet && !o.json && !o.raw && !c.IsSet("num"):
				return a.session(c.Context, false, o.run)
			case o.menu:
				if !c.IsSet("num") {
					o.count = menu.Options
				}
				return a.interact(c.Context, o)
			case len(a.words) == 0 && c.NumFlags() == 0:
				return urfave.ShowAppHelp(c)
			}
			return a.request(c.Context, o)
		},
	}
}

func (a *app) request(ctx context.Context, o requestOptions) error {
	request, err := requestHere(strings.Join(a.words, " "))
	request.Count, request.Raw, request.Explain = o.count, o.raw, o.explain
	if err := cmp.Or(o.checkRun(), request.Check(), err); err != nil {
		return err
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	m, err := a.openModel(ctx)
	if err != nil {
		return err
	}
	closeModel := sync.OnceValue(m.Close)
	defer closeModel()

	a.journal(settings)
	start := time.Now()
	answer, err := suggester(m, settings).Suggest(ctx, request)
	if err != nil {
		return err
	}
	if o.timing {
		a.showTiming(answer.Timing, time.Since(start))
	}
	closeModel() // a command may run for hours
	return a.deliver(ctx, request, answer.Suggestions, o, settings)
}

// deliver runs or prints the suggestions for a request, and records what became of them.
func (a *app) deliver(ctx context.Context, request suggest.Request, suggestions []suggest.Suggestion, o requestOptions, settings *config.Settings) (err error) {
	switch {
	case o.run.wanted():
		return a.runSuggestion(ctx, request, suggestions, o.run, settings)
	case o.quiet:
		err = a.printForScript(suggestions, o.json)
	case o.json:
		err = a.printAsJSON(suggestions...)
	default:
		err = a.printSuggestions(suggestions, settings)
	}
	action := history.Shown
	if err != nil {
		action = history.Withheld
	}
	a.journal(settings).About(request.Text, suggestions[0]).Note(action)
	return err
}

// requestHere returns a request for this folder, under the user's guard rules.
func requestHere(text string) (suggest.Request, error) {
	rules, err := safety.LoadRules(safety.RulesFile())
	if err != nil {
		err = &safety.RefusedError{Reason: err.Error()}
	}
	return suggest.Request{Text: text, Count: 1, Env: safety.CurrentEnv(), Rules: rules}, err
}

func (a *app) showTiming(t model.Timing, total time.Duration) {
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	a.Notef("load %.1f ms, prompt %.1f ms (%d tokens), decoding %.1f ms (%d tokens), %d passes, total %.1f ms",
		ms(t.Load), ms(t.Prompt), t.PromptTokens, ms(t.Decoding), t.Tokens, t.Passes, ms(total))
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/eval"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
)

type evalOptions struct {
	tasks, models, only, skip       string
	judge, baseline, out, spotCheck string
	answers, env                    urfave.StringSlice
	k                               int
	raw, againstRaw, controls       bool
	agent, translate                bool
}

func (a *app) evalCommand() subcommand {
	var o evalOptions
	text := func(place *string, name, usage string) urfave.Flag {
		return &urfave.StringFlag{Name: name, Usage: usage, Destination: place}
	}
	return subcommand{Command: &urfave.Command{
		Name:  "eval",
		Usage: "measure how often a model is right, by running its commands in a sandbox",
		UsageText: `saysh eval
saysh eval --models tiny,1.5b
saysh eval --tasks mine/ -k 3`,
		Flags: append([]urfave.Flag{
			text(&o.tasks, "tasks", "use the tasks at `PATH`, a file or its folder, and not the built-in ones"),
			text(&o.only, "scenario-id", "run only the tasks with these `IDS`, separated by commas"),
			text(&o.skip, "skip", "leave out the tasks with these `IDS`"),
			&urfave.StringSliceFlag{Name: "env", Usage: "set `NAME=VALUE` for every command", Destination: &o.env, KeepSpace: true},
			text(&o.models, "models", "compare these `MODELS`, separated by commas"),
			&urfave.StringSliceFlag{Name: "answers", Usage: "score the commands in `FILE`", Destination: &o.answers, KeepSpace: true},
			&urfave.IntFlag{Name: "k", Usage: "also report whether any of the best `N` answers passes", Value: 1, Destination: &o.k},
			boolFlag(&o.raw, "score the model's own answers, not repaired or ranked", "raw"),
			boolFlag(&o.againstRaw, "score both the raw and the checked answers", "against-raw"),
			boolFlag(&o.agent, "give the tasks to the agent of saysh ui, which has built-in ones of its own", "agent"),
			translateFlag(&o.translate),
			text(&o.baseline, "baseline", "compare with the first score in an earlier `RESULTS` file"),
			boolFlag(&o.controls, "test the tasks and the pass rule themselves", "controls"),
			text(&o.judge, "judge-model", "ask `MODEL` about outputs that differ from the reference's"),
			text(&o.out, "out", "save the results in `FILE`, and not in the state folder"),
			text(&o.spotCheck, "spot-check", "review a sample of the verdicts in `RESULTS`"),
		}, a.modelFlags()...),
		Action: func(c *urfave.Context) error {
			if o.spotCheck != "" {
				return a.spotCheck(c.Context, o.spotCheck)
			}
			return a.eval(c.Context, o)
		},
	}}
}

func (a *app) eval(ctx context.Context, o evalOptions) error {
	evaluation, err := o.evaluation()
	if err != nil {
		return usageError{err}
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	names := commaList[string](cmp.Or(o.models, a.model))
	if len(names) == 0 && len(evaluation.Sources) == 0 && !o.controls {
		names = []string{""}
	}
	for _, name := range names {
		m, err := a.openNamed(ctx, name)
		if err != nil {
			return err
		}
		defer m.Close()
		label := cmp.Or(name, settings.Model, "default model")
		if o.agent {
			evaluation.Sources = append(evaluation.Sources, eval.FromAgent(label, suggester(m, settings), toolCaller(m, settings, o.translate)))
			continue
		}
		if o.raw || o.againstRaw {
			evaluation.Sources = append(evaluation.Sources, eval.FromSuggester(label, suggester(m, settings), true))
		}
		if !o.raw || o.againstRaw {
			evaluation.Sources = append(evaluation.Sources, eval.FromSuggester(label, suggester(m, settings), false))
		}
	}
	if o.judge != "" {
		judge, err := a.openNamed(ctx, o.judge)
		if err != nil {
			return err
		}
		defer judge.Close()
		evaluation.Judge = judge
	}

	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(a.Err), progressbar.OptionShowCount(),
		progressbar.OptionSetVisibility(term.IsTerminal(a.Err)))
	evaluation.Progress = func(stage string, done, total int) {
		if done == 0 {
			bar.Reset()
			bar.ChangeMax(total)
			bar.Describe(term.VisibleLine(stage))
		}
		_ = bar.Set(done) // a bar that cannot be drawn is no reason to stop
	}
	results, err := evaluation.Run(ctx)
	_ = bar.Clear()
	if err != nil {
		return err
	}
	return errors.Join(results.Report(a.Out), a.saveResults(results, o.out))
}

// evaluation checks the options and reads the files that they name.
func (o evalOptions) evaluation() (e eval.Evaluation, err error) {
	e = eval.Evaluation{K: o.k, Env: o.env.Value(), Controls: o.controls}
	if o.k < 1 || o.k > suggest.MaxCount {
		return e, fmt.Errorf("--k must be from 1 to %d, not %d", suggest.MaxCount, o.k)
	}
	for _, entry := range e.Env {
		if strings.Index(entry, "=") < 1 {
			return e, fmt.Errorf("--env needs NAME=VALUE, not %q", entry)
		}
	}
	if _, err := os.Stat(filepath.Dir(o.out)); err != nil {
		return e, fmt.Errorf("cannot save the results in %q: %w", o.out, err)
	}
	load := eval.Load
	switch {
	case o.agent && (o.raw || o.againstRaw):
		return e, errors.New("--raw and --against-raw do not go with --agent")
	case o.translate && !o.agent:
		return e, errors.New("--translate goes only with --agent")
	case o.agent:
		load = eval.LoadForAgent
	}
	if e.Suite, err = load(o.tasks); err != nil {
		return e, err
	}
	for _, path := range o.answers.Value() {
		for _, repair := range slices.Compact([]bool{false, o.againstRaw}) {
			source, err := eval.FromFile(path, repair)
			if err != nil {
				return e, err
			}
			e.Sources = append(e.Sources, source)
		}
	}
	if o.baseline != "" {
		earlier, err := eval.ReadResults(o.baseline)
		if err != nil {
			return e, err
		}
		e.Baseline = &earlier.Scores[0]
		e.Baseline.Name = "the earlier " + e.Baseline.Name
	}
	return e, e.Suite.Select(commaList[eval.ID](o.only), commaList[eval.ID](o.skip))
}

func commaList[T ~string](text string) (items []T) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, T(item))
		}
	}
	return items
}

// openNamed opens a model as -m would. No name means the one in the settings.
func (a *app) openNamed(ctx context.Context, name string) (model.Model, error) {
	settings, err := a.settings()
	if err == nil && name != "" {
		err = settings.Set("model", name, config.Flag)
	}
	if err != nil {
		return nil, err
	}
	return a.openModel(ctx)
}

package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/safety"
	"saysh/safety/sandbox"
	"saysh/setup"
)

func (a *app) guardCommand() subcommand {
	return subcommand{Command: &urfave.Command{
		Name:      "guard",
		Usage:     "list or edit the paths that no command may touch, and the agent's rules",
		UsageText: "saysh guard\nsaysh guard --block ~/taxes --rule 'never push to main'",
		Flags: []urfave.Flag{
			&urfave.StringSliceFlag{Name: "block", Usage: "keep every command from reading or changing `PATH`", KeepSpace: true},
			&urfave.StringSliceFlag{Name: "unblock", Usage: "free `PATH` again", KeepSpace: true},
			&urfave.StringSliceFlag{Name: "rule", Usage: "give the agent `TEXT` as guidance"},
			&urfave.StringSliceFlag{Name: "unrule", Usage: "remove rule number `N`"},
			a.configFlag(),
		},
		Action: func(c *urfave.Context) error {
			edits := guardEdits{block: c.StringSlice("block"), unblock: c.StringSlice("unblock"), rule: c.StringSlice("rule")}
			for _, typed := range c.StringSlice("unrule") {
				n, err := strconv.Atoi(typed)
				if err != nil {
					return usagef("--unrule takes a rule's number, not %q\n`saysh guard` lists them", typed)
				}
				edits.unrule = append(edits.unrule, n)
			}
			return a.guard(edits)
		},
	}}
}

type guardEdits struct {
	block, unblock, rule []string
	unrule               []int
}

func (e guardEdits) apply(rules *safety.Rules) error {
	env := safety.CurrentEnv()
	var errs []error
	// From the end, so that each number means what the list showed.
	for _, n := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(e.unrule)))) {
		errs = append(errs, rules.RemoveText(n))
	}
	for _, text := range e.rule {
		errs = append(errs, rules.AddText(text))
	}
	for _, path := range e.unblock {
		errs = append(errs, rules.Unblock(path, env))
	}
	for _, path := range e.block {
		errs = append(errs, rules.Block(path, env))
	}
	if err := errors.Join(errs...); err != nil {
		return usageError{err}
	}
	return nil
}

func (a *app) guard(edits guardEdits) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	var rules safety.Rules
	if len(edits.block)+len(edits.unblock)+len(edits.rule)+len(edits.unrule) > 0 {
		rules, err = safety.EditRules(safety.RulesFile(), edits.apply)
	} else {
		rules, err = safety.LoadRules(safety.RulesFile())
	}
	if err != nil {
		return err
	}

	if err := rules.Show(a.Out); err != nil {
		return err
	}
	if len(rules.Blocked)+len(rules.Text) == 0 {
		a.Notef("there are no guard rules\ntry: saysh guard --block PATH")
	} else if len(rules.Blocked) > 0 {
		a.Notef("tier: %s", describeTier(settings))
	}
	return nil
}

// describeTier names the tier in force, and the setting if that holds it down.
func describeTier(settings *config.Settings) string {
	ceiling, err := sandbox.ParseCeiling(settings.Sandbox)
	if err != nil {
		return err.Error()
	}
	tier := sandbox.BestTier(ceiling)
	text := fmt.Sprintf("%s; blocked paths are enforced by %s", tier, tier.Describe())
	if tier < sandbox.Masks {
		text += "; no --preview"
		if tier == ceiling {
			text += "; capped by the setting sandbox"
		}
	}
	return text
}

// sandboxFindings are doctor's lines for the tier and the guard rules.
func sandboxFindings(settings *config.Settings) []setup.Finding {
	findings := []setup.Finding{{Topic: "sandbox", Detail: describeTier(settings)}}
	if _, err := safety.LoadRules(safety.RulesFile()); err != nil {
		findings = append(findings, fault("guard", err, "saysh guard  # after correcting what is named here"))
	}
	return findings
}

package cli

import (
	"errors"
	"fmt"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/term"
	"saysh/safety"
)

func (a *app) explainCommand() subcommand {
	var asJSON bool
	return subcommand{maxWords: anyWords, Command: &urfave.Command{
		Name:      "explain",
		Usage:     "say what any command would do, without a model",
		UsageText: "saysh explain [--json] 'COMMAND'",
		Flags:     []urfave.Flag{boolFlag(&asJSON, "print one JSON object", "json")},
		Action:    func(*urfave.Context) error { return a.explain(strings.Join(a.words, " "), asJSON) },
	}}
}

func (a *app) explain(command string, asJSON bool) error {
	if strings.TrimSpace(command) == "" {
		return usagef("explain needs a command\ntry: saysh explain 'tar xzf backup.tar.gz'")
	}
	request, err := requestHere("")
	if err != nil {
		return err
	}
	request.Explain = true
	s := request.Review(command)
	if asJSON {
		return a.printAsJSON(s)
	}
	s.ShowExplanation(a.Out)
	report := fmt.Sprintf("risk: %s\n", s.Risk)
	for _, reason := range s.Reasons {
		report += "  " + term.VisibleLine(reason) + "\n"
	}
	if refusal, ok := errors.AsType[*safety.RefusedError](s.Forbidden); ok {
		report += "forbidden: " + term.VisibleLine(refusal.Reason) + "\n"
	}
	for _, problem := range s.Problems {
		report += "problem: " + term.VisibleLine(problem) + "\n"
	}
	_, err = fmt.Fprint(a.Out, report)
	return err
}

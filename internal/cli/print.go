package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"saysh/internal/config"
	"saysh/internal/jsonl"
	"saysh/internal/shell"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/safety"
)

// printSuggestions writes each command to stdout, below its warnings on stderr.
func (a *app) printSuggestions(suggestions []suggest.Suggestion, settings *config.Settings) error {
	for i, s := range suggestions {
		s.Guess = s.Guess && i == 0 // that the rest are less likely goes without saying
		s.ShowWarnings(a.Err)
		if err := a.printCommand(s.Command, term.ColorNamed(settings.CommandColor)); err != nil {
			return err
		}
		s.ShowExplanation(a.Err)
	}
	return nil
}

// printForScript withholds what is unfit to run, as a script may run whatever it gets.
func (a *app) printForScript(suggestions []suggest.Suggestion, asJSON bool) error {
	if best := suggestions[0]; best.Risk == safety.Danger {
		return &safety.RefusedError{
			Reason: "the command is dangerous: " + strings.Join(best.Reasons, "; "),
			Hint:   "ask without -q to see it",
		}
	}
	if err := cmp.Or(suggestions[0].Forbidden, suggestions[0].Incomplete()); err != nil {
		return err
	}
	fit := slices.DeleteFunc(slices.Clone(suggestions), func(s suggest.Suggestion) bool {
		return s.Verdict == suggest.Fail || s.Incomplete() != nil
	})
	if asJSON {
		return a.printAsJSON(fit...)
	}
	for _, s := range fit {
		s.ShowWarnings(a.Err)
		if err := a.printCommand(s.Command, ""); err != nil {
			return err
		}
		s.ShowExplanation(a.Err)
	}
	return nil
}

// printCommand gives a program the exact bytes, and a person a safe view of them.
func (a *app) printCommand(command string, color term.Color) error {
	if term.IsTerminal(a.Out) {
		command = term.Paint(a.Out, color, shell.AsUTF8(command))
	}
	_, err := fmt.Fprintln(a.Out, command)
	return err
}

// printAsJSON writes suggestions for a program to read.
func (a *app) printAsJSON(suggestions ...suggest.Suggestion) error {
	suggestions = slices.Clone(suggestions)
	for i, s := range suggestions {
		suggestions[i].Command = shell.AsUTF8(s.Command)
	}
	return printJSON(a.Out, suggestions...)
}

// printJSON writes one object a line. JSON escapes the C0 controls only, so a
// terminal gets the rest made visible.
func printJSON[T any](w io.Writer, values ...T) error {
	var lines strings.Builder
	for _, value := range values {
		if err := jsonl.Write(&lines, value); err != nil {
			return err
		}
	}
	text := lines.String()
	if term.IsTerminal(w) {
		text = term.Visible(text)
	}
	_, err := io.WriteString(w, text)
	return err
}

package suggest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"saysh/internal/shell"
	"saysh/internal/term"
	"saysh/model"
	"saysh/safety"
)

// Incomplete returns an error that wraps model.ErrNoCommand if a placeholder is left.
func (s Suggestion) Incomplete() error {
	if len(s.Placeholders) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %q needs a value for %s\nput it in the request", model.ErrNoCommand, s.Command, strings.Join(s.Placeholders, " and "))
}

// Complete is Fill with the user at the terminal, for a suggestion that is
// about to run. It shows the command on w, and fails if a placeholder is left.
func (r Request) Complete(ctx context.Context, s Suggestion, w io.Writer) (Suggestion, error) {
	if len(s.Placeholders) == 0 || s.Risk == safety.Danger { // nothing that the user can type would let that run
		return s, nil
	}
	fmt.Fprintln(w, term.Visible(s.Command))
	s, err := r.Fill(s, func(placeholder string) (string, error) {
		return term.Ask(ctx, "Value for "+term.VisibleLine(placeholder)+":")
	})
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, term.ErrNoTerminal) {
		return s, err
	}
	return s, s.Incomplete()
}

// Fill asks for the value of each placeholder, and judges the command with
// those in place, quoted. An empty value leaves its placeholder.
func (r Request) Fill(s Suggestion, ask func(placeholder string) (string, error)) (Suggestion, error) {
	command := s.proposed
	command.Line = s.Command
	for _, placeholder := range s.Placeholders {
		value, err := ask(placeholder)
		if err != nil {
			return s, err
		}
		if value != "" {
			command.Line = shell.ReplaceAll(command.Line, placeholder, value)
			r.Text += " " + value // what the user typed is no placeholder, however it looks
		}
	}
	r.Raw = true
	j := r.judge()
	filled := j.review(command, 0)
	filled.Guess = s.Guess
	filled.Verdict = filled.verdict()
	if len(s.Misses) > 0 {
		filled.Suggestion = filled.SecondLook()
	}
	return j.explained(filled), nil
}

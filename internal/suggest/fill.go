package suggest

import (
	"fmt"
	"strings"

	"saysh/internal/shell"
	"saysh/model"
)

// Incomplete returns an error that wraps model.ErrNoCommand if a placeholder is left.
func (s Suggestion) Incomplete() error {
	if len(s.Placeholders) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %q needs a value for %s\nput it in the request", model.ErrNoCommand, s.Command, strings.Join(s.Placeholders, " and "))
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

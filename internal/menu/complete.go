package menu

import (
	"context"
	"errors"
	"fmt"
	"io"

	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/safety"
)

// Complete is r.Fill with the user at the terminal, for a suggestion that is
// about to run. It shows the command on w, and fails if a placeholder is left.
func Complete(ctx context.Context, r suggest.Request, s suggest.Suggestion, w io.Writer) (suggest.Suggestion, error) {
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

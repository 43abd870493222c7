package suggest

import (
	"fmt"
	"io"
	"strings"

	"saysh/internal/term"
	"saysh/safety"
)

// ShowWarnings writes what a person should know before running the command,
// which for most commands is nothing.
func (s Suggestion) ShowWarnings(w io.Writer) {
	reasons := term.VisibleLine(strings.Join(s.Reasons, "; "))
	switch s.Risk {
	case safety.Danger:
		fmt.Fprintf(w, "  %s  %s\n", term.Paint(w, term.Red, "!! DANGER"), reasons)
	case safety.High:
		fmt.Fprintf(w, "  %s  %s\n", term.Paint(w, term.Yellow, "! CAUTION"), reasons)
	}
}

package suggest

import (
	"io"

	"saysh/internal/term"
	"saysh/safety"
)

// ShowWarnings writes what a person should know before running the command,
// which for most commands is nothing.
func (s Suggestion) ShowWarnings(w io.Writer) {
	switch s.Risk {
	case safety.Danger:
		term.Danger(w, s.Reasons)
	case safety.High:
		term.Caution(w, s.Reasons)
	}
}

package safety

import (
	"io"

	"saysh/internal/term"
)

// Warn writes the line that a person sees above a command that is dangerous,
// is of high risk or reads a secret. For any other it writes nothing.
func (a Assessment) Warn(w io.Writer) {
	switch {
	case a.Risk == Danger:
		term.Danger(w, a.Reasons)
	case a.Risk == High, a.ReadsSecret && len(a.Reasons) > 0:
		term.Caution(w, a.Reasons)
	}
}

package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"saysh/internal/term"
	"saysh/safety"
)

// ShowWarnings writes what a person should know before running the command,
// which for most commands is nothing.
func (s Suggestion) ShowWarnings(w io.Writer) {
	safety.Assessment{Risk: s.Risk, Reasons: s.Reasons, ReadsSecret: s.readsSecret}.Warn(w)
	if refusal, ok := errors.AsType[*safety.RefusedError](s.Forbidden); ok {
		term.Doubts(w, []string{refusal.Reason})
	}
	term.Doubts(w, s.Doubts())
}

// ShowExplanation writes the explanation as a table, with flags below their programs.
func (s Suggestion) ShowExplanation(w io.Writer) {
	widest := min(28, cmp.Or(term.Width(w), 84)/3) // a longer part does not widen the column
	labels, width := make([]string, len(s.Explanation)), 0
	for i, part := range s.Explanation {
		if labels[i] = term.VisibleLine(part.Part); part.Detail {
			labels[i] = "  " + labels[i]
		}
		if length := utf8.RuneCountInString(labels[i]); length <= widest {
			width = max(width, length)
		}
	}
	for i, part := range s.Explanation {
		label := fmt.Sprintf("  %-*s  ", width, labels[i])
		if term.Width(w) > 0 && utf8.RuneCountInString(labels[i]) > width {
			label = fmt.Sprintf("  %s\n%*s", labels[i], width+4, "")
		}
		fmt.Fprintln(w, label+term.Paint(w, term.Dim, term.Wrap(w, width+4, cmp.Or(part.Meaning, "(not in the manuals)"))))
	}
}

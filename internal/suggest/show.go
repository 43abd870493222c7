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
	switch s.Risk {
	case safety.Danger:
		term.Danger(w, s.Reasons)
	case safety.High:
		term.Caution(w, s.Reasons)
	}
	if refusal, ok := errors.AsType[*safety.RefusedError](s.Forbidden); ok {
		term.Doubts(w, []string{refusal.Reason})
	}
	term.Doubts(w, s.Doubts())
}

// ShowExplanation writes the explanation as a table, with flags below their programs.
func (s Suggestion) ShowExplanation(w io.Writer) {
	const widest = 28 // a longer part pushes only its own meaning aside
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
		fmt.Fprintf(w, "  %-*s  %s\n", width, labels[i], term.Paint(w, term.Dim, cmp.Or(part.Meaning, "(not in the manuals)")))
	}
}

package history

import (
	"bufio"
	"fmt"
	"io"

	"saysh/internal/suggest"
	"saysh/internal/term"
)

// Show writes entries for a person: a line about each, and its command below.
func Show(w io.Writer, entries []Entry) error {
	out := bufio.NewWriter(w)
	for _, e := range entries {
		fate := string(e.Action)
		if e.Status != nil {
			fate += fmt.Sprint(", status ", *e.Status)
		}
		if e.Verdict != suggest.Pass {
			fate += fmt.Sprintf(", %s, risk %s", e.Verdict, e.Risk)
		}
		request := e.Request
		if request != "" {
			request = term.VisibleLine(request) + "  "
		}
		fmt.Fprintf(out, "%s  %s%s\n    %s\n", term.Paint(w, term.Dim, e.Time.Format("2006-01-02 15:04")),
			request, term.Paint(w, term.Dim, "("+fate+")"), term.Paint(w, term.Bold, e.Command))
	}
	return out.Flush()
}

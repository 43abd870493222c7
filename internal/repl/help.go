package repl

import (
	"fmt"
	"strings"

	"saysh/internal/term"
)

func (s *Session) greet() {
	greeting := "Say what you want done."
	if s.Hybrid {
		greeting = "Type a command, or llm-exec and what you want done."
	}
	fmt.Fprintln(s.Out, term.Paint(s.Out, term.Dim, term.Wrap(s.Out, 0, greeting+" !help says more, and Ctrl+D leaves.")))
}

// A row of a table is something to type and what it does.
type row struct{ name, does string }

func (s *Session) help() error {
	rows := []row{
		{"REQUEST", "choose among commands for it"},
		{"only the big ones", "follow up on the last request"},
		{"!COMMAND", "run a command of your own"},
	}
	if s.Hybrid {
		rows = []row{
			{"COMMAND", "run it"},
			{"llm-exec REQUEST", "translate, explain and ask"},
		}
	}
	s.table(append(rows,
		row{"?QUESTION", "get an answer in words"},
		row{"update-constraints", "edit blocked paths and rules"},
		row{"!history [WORDS]", "list or search past entries"},
		row{"!version", "print the version"},
		row{"!exit", "leave, as do !quit, !, exit, quit and Ctrl+D"},
		row{"Up, Ctrl+R, Tab", "recall, search, complete a file name"},
		row{"Ctrl+C", "cancel a line, an answer or a command"},
	))
	if policy := s.Gate.Policy; len(policy.Rejected) > 0 {
		s.sayf("\nNever run here: %s.\nAlways asked about: %s.", strings.Join(policy.Rejected, ", "), strings.Join(policy.AlwaysAsk, ", "))
	}
	return nil
}

func (s *Session) table(rows []row) {
	width := 0
	for _, r := range rows {
		width = max(width, len(r.name)+2)
	}
	for _, r := range rows {
		fmt.Fprintln(s.Out, term.Paint(s.Out, term.Bold, fmt.Sprintf("%-*s", width, r.name))+term.Wrap(s.Out, width, r.does))
	}
}

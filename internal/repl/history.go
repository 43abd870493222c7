package repl

import (
	"strings"

	"saysh/internal/history"
)

const (
	recalledEntries = 500
	shownEntries    = 10
)

// recall gives the editor the lines of earlier sessions, as they would be typed in this one.
func (s *Session) recall() {
	requestPrefix, commandPrefix := "", "!"
	if s.Hybrid {
		requestPrefix, commandPrefix = "llm-exec ", ""
	}
	entries, _ := s.Journal.Search("", recalledEntries) // !history reports a fault of the store
	for _, e := range entries {
		line := requestPrefix + e.Request
		if e.Request == "" {
			line = commandPrefix + e.Command
		}
		if !strings.Contains(line, history.Redacted) {
			s.editor.Remember(line)
		}
	}
}

func (s *Session) showHistory(words string) error {
	entries, err := s.Journal.Search(words, shownEntries)
	if err == nil && len(entries) == 0 {
		s.sayf("no entries")
	}
	if err != nil {
		return err
	}
	return history.Show(s.Out, entries)
}

package manual

import (
	_ "embed"
	"slices"
	"strings"
)

// descriptions has a line "NAMES: summary" for each program, and below it an
// indented line "WORDS: meaning" for each flag or subcommand. A flag that ends
// in = takes a value.
//
//go:embed descriptions.txt
var descriptions string

// Ours returns our own short description of a common program or shell builtin,
// and of its commonest flags. It is no proof of what a machine's program accepts.
func Ours(program string) Manual {
	var m Manual
	for line := range strings.Lines(descriptions) {
		indented := line[0] == ' '
		if m.Entries == nil && indented {
			continue
		}
		names, meaning, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case indented:
			for name := range strings.FieldsSeq(names) {
				entry := Entry{None, meaning}
				if flag, ok := strings.CutSuffix(name, "="); ok && name[0] == '-' {
					name, entry.Value = flag, Required
				}
				m.Entries[name] = entry
			}
		case m.Entries != nil:
			return m
		case strings.Contains(names, program) && slices.Contains(strings.Fields(names), program):
			m = Manual{meaning, map[string]Entry{}}
		}
	}
	return m
}

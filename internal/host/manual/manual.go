// Package manual reads what a program is for, and which flags and subcommands
// it has, from a man page, from its --help text, or from our own descriptions.
package manual

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Manual describes one program. The zero Manual knows nothing.
type Manual struct {
	Summary string
	// Entries are keyed by a flag ("-l", "--all", "-name"), a subcommand
	// ("commit") or a keyword operand ("if=").
	Entries map[string]Entry
}

// An Entry describes one word. It has no Meaning if the manual only mentions the word.
type Entry struct {
	Value   Value
	Meaning string
}

// Value says whether a flag takes a value.
type Value int

// The ways in which a flag takes a value.
const (
	Unclear  Value = iota // the manual only mentions the flag
	None                  // as in -l
	Attached              // it may, in the same word, as in -i.bak
	Required              // it does, in the same word or the next
)

// ListsFlags reports whether the manual describes enough flags that one which
// it never mentions is unlikely to exist.
func (m Manual) ListsFlags() bool { return m.describes(2, true) }

// ListsSubcommands is ListsFlags for subcommands.
func (m Manual) ListsSubcommands() bool { return m.describes(4, false) }

func (m Manual) describes(count int, flags bool) bool {
	for name, entry := range m.Entries {
		if entry.Meaning != "" && strings.HasPrefix(name, "-") == flags {
			if count--; count == 0 {
				return true
			}
		}
	}
	return false
}

// Encode returns the manual as text that Decode reads far faster than its source.
func (m Manual) Encode() string {
	var text strings.Builder
	fmt.Fprintln(&text, m.Summary)
	for _, name := range slices.Sorted(maps.Keys(m.Entries)) {
		fmt.Fprintf(&text, "%s\t%d\t%s\n", name, m.Entries[name].Value, m.Entries[name].Meaning)
	}
	return text.String()
}

// Decode reads what Encode wrote.
func Decode(text string) Manual {
	summary, text, _ := strings.Cut(text, "\n")
	m := Manual{summary, make(map[string]Entry, strings.Count(text, "\n"))}
	for line := range strings.Lines(text) {
		name, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		digit, meaning, _ := strings.Cut(rest, "\t")
		value, _ := strconv.Atoi(digit)
		m.Entries[name] = Entry{Value(value), meaning}
	}
	return m
}

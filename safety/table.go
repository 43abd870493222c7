package safety

import (
	_ "embed"
	"strings"
	"sync"

	"saysh/internal/is"
)

// The table of programs, whose format is described in docs/risk.md. It is searched
// where it lies, as indexing it would cost more than judging a command does.
var (
	//go:embed programs/files.txt
	filesTable string
	//go:embed programs/text.txt
	textTable string
	//go:embed programs/shell.txt
	shellTable string
	//go:embed programs/git.txt
	gitTable string
	//go:embed programs/system.txt
	systemTable string
	//go:embed programs/network.txt
	networkTable string
	//go:embed programs/archives.txt
	archivesTable string
	//go:embed programs/packages.txt
	packagesTable string
	//go:embed programs/develop.txt
	developTable string
	//go:embed programs/services.txt
	servicesTable string
)

func tables() []string {
	return []string{
		filesTable, textTable, shellTable, gitTable, systemTable,
		networkTable, archivesTable, packagesTable, developTable, servicesTable,
	}
}

// entries holds the entries that have been parsed, by name.
var entries sync.Map

// findProgram returns a program's entry, or nil. It finds mkfs.ext4 as mkfs.* and python3.12 as python#.
func findProgram(name string) *entry {
	if e, ok := entries.Load(name); ok {
		return e.(*entry)
	}
	stem, _, _ := strings.Cut(name, ".")
	for _, key := range []string{name, stem + ".*", strings.TrimRight(name, "0123456789.") + "#"} {
		if block := findBlock(key); block != "" {
			e, err := parseEntry(block)
			if err != nil {
				panic(err) // a test parses every entry
			}
			entries.Store(name, e)
			return e
		}
	}
	return nil
}

// findBlock returns the unindented line that lists a name, with the lines indented below it.
func findBlock(name string) string {
	for _, table := range tables() {
		start := 0
		for line := range strings.Lines(table) {
			if line[0] > '#' && strings.Contains(line, name) { // not blank, indented or a comment
				if names, _ := splitLine(line); is.OneOf(name, names) {
					return firstBlock(table[start:])
				}
			}
			start += len(line)
		}
	}
	return ""
}

func firstBlock(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if end > 0 && line[0] != ' ' {
			break
		}
		end += len(line)
	}
	return text[:end]
}

// splitLine cuts a line of the table at its colon. The first name may be ":" itself.
func splitLine(line string) (names, spec string) {
	if i := strings.IndexByte(line[1:], ':'); i >= 0 {
		return line[:i+1], line[i+2:]
	}
	return line, ""
}

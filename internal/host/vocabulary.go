package host

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"saysh/safety"
)

// Programs lists, in order, the names in the folders where programs are looked
// for. Lacks tells whether one is really a program.
func (m *Machine) Programs() []string {
	if m.env.FS == nil {
		return nil
	}
	var names []string
	for dir := range strings.SplitSeq(m.searchPath(), ":") {
		entries, _ := fs.ReadDir(m.env.FS, m.key(dir)) // PATH often names folders that are not there
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Vocabulary lists, in order, the flags and subcommands that could follow a call.
func (m *Machine) Vocabulary(call safety.Call) []string {
	r := m.read(call)
	if r == nil {
		return nil
	}
	var words []string
	if !r.strict || len(call.Args) == 0 {
		words = slices.AppendSeq(words, maps.Keys(r.ours().Entries))
	}
	for _, doc := range r.documents {
		words = slices.AppendSeq(words, maps.Keys(doc.Entries))
	}
	for _, other := range related(r.program, r.subcommand) {
		words = slices.AppendSeq(words, maps.Keys(m.manual(other[0], other[1]).Entries))
	}
	slices.Sort(words)
	return slices.Compact(words)
}

package intent

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"saysh/internal/shell"
)

// A Mask hides the names that a model would split or misspell behind plain
// stand-ins: those with spaces, quotes or other scripts. The zero Mask hides nothing.
type Mask struct{ parts []hidden }

// hidden is one part of a path, without its extension.
type hidden struct {
	name, masked  string // the whole name, and how the model sees it
	text, standIn string
}

// Mask returns a mask for the request's names, whose stand-ins are not in the request or in context.
func (in Intent) Mask(context string) Mask {
	var m Mask
	taken := strings.ToLower(in.Text + context)
	for _, name := range in.Names {
		if !name.mayHide() {
			continue
		}
		parts, first := strings.Split(name.Text, "/"), len(m.parts)
		for i, part := range parts {
			extension := ""
			if hasExtension(part) {
				extension = path.Ext(part)
			}
			stem := strings.TrimSuffix(part, extension)
			if stem == "" || stem == "~" || isASCII(stem) && shell.IsPlain(stem) {
				continue
			}
			standIn := m.standIn(stem, taken)
			m.parts, parts[i] = append(m.parts, hidden{name: name.Text, text: stem, standIn: standIn}), standIn+extension
		}
		for i := first; i < len(m.parts); i++ {
			m.parts[i].masked = strings.Join(parts, "/")
		}
	}
	return m
}

// mayHide reports whether a name surely means itself, and is no pattern or phrase for the model to read.
func (n Name) mayHide() bool {
	if n.Kind == Pattern || strings.Contains(n.Text, "://") {
		return false
	}
	return n.File != nil || !isASCII(n.Text) || strings.Contains(n.Text, "'") && n.end-n.start == len(n.Text) ||
		hasExtension(n.Text) && !strings.ContainsAny(n.Text, `{}[]?$\|>`)
}

// standIn returns a word that means nothing in a command. A numbered one, such
// as file1, would tempt a model to go on counting.
func (m Mask) standIn(text, taken string) string {
	if i := slices.IndexFunc(m.parts, func(h hidden) bool { return h.text == text }); i >= 0 {
		return m.parts[i].standIn
	}
	words := strings.Fields("zeta kappa sigma theta omega gamma")
	for n := 0; ; n++ {
		standIn := words[n%len(words)]
		if n >= len(words) {
			standIn += fmt.Sprint(n)
		}
		if !strings.Contains(taken, standIn) && !slices.ContainsFunc(m.parts, func(h hidden) bool { return h.standIn == standIn }) {
			return standIn
		}
	}
}

// Hide returns a request or an earlier command as the model should see it.
func (m Mask) Hide(text string) string {
	var pairs []string
	for _, h := range slices.SortedFunc(slices.Values(m.parts), func(a, b hidden) int { return cmp.Compare(len(b.name), len(a.name)) }) {
		pairs = append(pairs, h.name, h.masked)
	}
	if pairs == nil {
		return text
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Restore puts the names back into a command, quoted as their places need.
func (m Mask) Restore(line string) string {
	// Marks first, as one stand-in may be the start of another, or be part of a name.
	parts := slices.SortedFunc(slices.Values(m.parts), func(a, b hidden) int { return cmp.Compare(len(b.standIn), len(a.standIn)) })
	mark := func(i int) string { return fmt.Sprintf("\x00%d\x00", i) }
	for i, h := range parts {
		line = strings.ReplaceAll(line, h.standIn, mark(i))
	}
	for i, h := range parts {
		line = shell.ReplaceAll(line, mark(i), h.text)
	}
	return line
}

package train

import (
	"slices"
	"strconv"
	"strings"
)

// standsAlone says that the marker is a word of its own in a request, so that
// it can take quotes and spaces.
func (m mention) standsAlone() bool {
	after := strings.TrimLeft(m.after, ",.?:;)")
	return (m.before == "" || endsWithAny(m.before, " (")) && (after == "" || after[0] == ' ') && !opensQuote(m.before)
}

// opensQuote says that the start of a wording ends inside quoted text. An apostrophe opens none.
func opensQuote(start string) bool {
	last := strings.LastIndexByte(start, '\'')
	opensSingle := last >= 0 && (last == 0 || start[last-1] == ' ') && strings.Count(start, "'")%2 == 1
	return opensSingle || strings.Count(start, `"`)%2 == 1
}

// fillRequest writes each value as a person might.
func (x *expansion) fillRequest(request string) string {
	// One person keeps to one kind of quote.
	quote := x.one(`'`, `'`, `'`, `'`, `"`, `"`, `"`, `"`, "`")
	var out strings.Builder
	done := 0
	for _, m := range x.mentions(request) {
		out.WriteString(m.before[done:] + x.introduce(m, x.speak(m, quote)))
		done = len(m.before) + markerLength
	}
	return out.String() + request[done:]
}

func (d *dice) speak(m mention, quote string) string {
	value := m.value
	if !m.standsAlone() || quotesCommand(m.before) {
		return value
	}
	quoted := 0
	switch m.kind {
	case "n", "k":
		if number, _ := strconv.Atoi(value); number <= 20 && d.chance(12) {
			return wordLists()["number"][number]
		}
	case "file", "filename", "dir", "name":
		quoted = 16
		if m.kind == "dir" && !strings.HasSuffix(value, ".") && d.chance(6) {
			value += "/"
		}
		if strings.Contains(value, " ") {
			quoted = 100
			if m.spaced && !m.touchesAnother() {
				quoted = 45
			}
		}
	case "word":
		quoted = 55
	case "text":
		quoted = 72
		if m.touchesAnother() || strings.ContainsAny(value, ",:!") {
			quoted = 100
		}
	case "user", "group", "proc", "service", "pkg", "branch", "var":
		quoted = 7
	}
	if !d.chance(quoted) {
		return value
	}
	if strings.Contains(value, quote) {
		quote = `"`
	}
	return quote + value + quote
}

// introduce now and then says what kind of thing a path is, where the wording does not.
func (d *dice) introduce(m mention, spoken string) string {
	previous := strings.TrimSuffix(m.before, " ")
	previous = previous[strings.LastIndexByte(previous, ' ')+1:]
	named := slices.ContainsFunc([]string{" dir", " folder", " file", " tree"}, func(kind string) bool {
		return strings.HasPrefix(m.after, kind)
	})
	if !m.isPath() || quotesCommand(m.before) || named || !m.standsAlone() || !slices.Contains(wordLists()["preposition"], previous) || !d.chance(14) {
		return spoken
	}
	if m.kind == "dir" {
		return strings.Replace(d.word("the_dir"), "X", spoken, 1)
	}
	return strings.Replace(d.word("the_file"), "X", spoken, 1)
}

// touchesAnother says that only a space parts the marker from another.
func (m mention) touchesAnother() bool {
	previous := m.before[max(0, len(m.before)-markerLength-1):]
	return strings.HasPrefix(m.after, " "+markerStart) || strings.HasPrefix(previous, markerStart)
}

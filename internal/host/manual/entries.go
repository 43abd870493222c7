package manual

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A paragraph is a piece of a manual, as plain text.
type paragraph struct {
	section    string
	head, body string // its first line and the rest
	tagged     bool   // the layout says that the body describes the head
}

// collect builds the manual of a program from its paragraphs.
func collect(program string, paragraphs []paragraph) Manual {
	m := Manual{Entries: map[string]Entry{}}
	// Sections about options go first, as others may use a flag in a heading of their own.
	for _, aboutOptions := range []bool{true, false} {
		for i, p := range paragraphs {
			if strings.Contains(p.section, "OPTION") == aboutOptions && !strings.Contains(p.section, "EXAMPLE") && p.section != "SYNOPSIS" {
				m.describe(program, p, paragraphs[i:])
			}
		}
	}
	for _, p := range paragraphs {
		m.mention(p.head, p.section == "SYNOPSIS")
		m.mention(p.body, p.section == "SYNOPSIS")
		if p.section == "NAME" && m.Summary == "" {
			_, summary, _ := strings.Cut(p.head+" "+p.body, " - ")
			m.Summary = firstSentence(summary)
		}
	}
	return m
}

// describe adds the words that p's head defines. Their meaning is the first text in rest.
func (m Manual) describe(program string, p paragraph, rest []paragraph) {
	var names []string
	value := None
	switch head := strings.TrimSpace(p.head); {
	case strings.HasPrefix(head, "-") && (p.tagged || strings.Count(head, " ") < 5):
		names, value = flagsIn(head)
	case p.tagged:
		names = wordsIn(strings.TrimPrefix(strings.TrimPrefix(head, program+"-"), program+" "))
	}
	if len(names) == 0 {
		return
	}
	meaning := firstSentence(description(rest))
	for _, name := range names {
		if old, ok := m.Entries[name]; meaning != "" && (!ok || old.Meaning == "") {
			m.Entries[name] = Entry{value, meaning}
		} else if ok && old.Value == None && value != None {
			m.Entries[name] = Entry{Attached, old.Meaning} // it has forms with and without
		}
	}
}

// description skips the further heads that share one body.
func description(paragraphs []paragraph) string {
	for i, p := range paragraphs[:min(len(paragraphs), 6)] {
		switch {
		case i > 0 && !p.tagged && !strings.HasPrefix(p.head, "-"):
			return p.head + " " + p.body
		case strings.TrimSpace(p.body) != "":
			return p.body
		}
	}
	return ""
}

// flagsIn reads a head such as "-w, --width=COLS" or "--[no-]color[=WHEN]".
func flagsIn(head string) (names []string, value Value) {
	value = None
	for _, word := range strings.FieldsFunc(head, func(r rune) bool { return strings.ContainsRune(" ,|/", r) }) {
		if name, ok := strings.CutPrefix(word, "--[no-]"); ok {
			word = "--" + name
		}
		name := flagAt(word)
		switch after := strings.TrimRight(word[len(name):], ":."); {
		case word == "or" || word == "and" || after == "":
		case after[0] == '(':
			return names, value
		case after[0] == '[':
			value = max(value, Attached)
		case name != "" || value != Attached:
			value = Required
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names, value
}

// flagAt returns the flag that text starts with, or "".
func flagAt(text string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "-")
	dashes := len(text) - len(name)
	if dashes == 1 && name != "" && strings.ContainsRune("#?@%", rune(name[0])) {
		return text[:2]
	}
	if name = strings.TrimRight(wordAt(name), "-"); dashes == 0 || name == "" || name[0] == '-' {
		return ""
	}
	return text[:dashes+len(name)]
}

func wordAt(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
	if end < 0 {
		return text
	}
	return text[:end]
}

// wordsIn reads a head such as "install, remove (apt-get(8))", "start UNIT..." or "bs=BYTES".
func wordsIn(head string) (names []string) {
	for item := range strings.SplitSeq(head, ",") {
		item = strings.TrimSpace(item)
		name := wordAt(item)
		if name == "" || !unicode.IsLetter(rune(name[0])) || len(name) > 1 && name != strings.ToLower(name) {
			break
		}
		if strings.HasPrefix(item[len(name):], "=") {
			name += "="
		}
		names = append(names, name)
	}
	return names
}

// mention notes every flag in text. In a synopsis, [-abc] is three.
func (m Manual) mention(text string, synopsis bool) {
	add := func(name string) {
		if _, ok := m.Entries[name]; !ok {
			m.Entries[name] = Entry{}
		}
	}
	text = strings.ReplaceAll(text, "--[no-]", "--")
	for at := 0; at < len(text); at++ {
		if text[at] != '-' || at > 0 && !strings.ContainsRune(" \t[(|,/{`'\"\x98\x9c", rune(text[at-1])) {
			continue
		}
		name := flagAt(text[at:])
		if name == "" {
			continue
		}
		add(name)
		if synopsis && name[1] != '-' && strings.HasSuffix(strings.TrimRight(text[:at], " "), "[") && m.Entries[name].Meaning == "" {
			for _, letter := range name[1:] {
				add("-" + string(letter))
			}
		}
		at += len(name) - 1
	}
}

// firstSentence shortens a description to one line.
func firstSentence(text string) string {
	const shortest, longest = 12, 110
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), 4*longest)], "")), " ")
	for at := shortest; at < len(text)-1; at++ {
		abbreviation := text[at-2] == '.' || strings.HasSuffix(text[:at], " etc") || text[at-1] == '.' || text[at-1] == ' '
		if text[at] == '.' && text[at+1] == ' ' && !abbreviation {
			text = text[:at]
		}
	}
	if len(text) > longest {
		end := longest
		if clause := max(strings.LastIndex(text[:end], "; "), strings.LastIndex(text[:end], " (")); clause > longest/3 {
			return text[:clause]
		}
		for !utf8.RuneStart(text[end]) || text[end] != ' ' && end > longest-20 {
			end--
		}
		return strings.TrimRight(text[:end], ",;:") + "..."
	}
	if strings.HasSuffix(text, " .") || strings.HasSuffix(text, "..") {
		return text
	}
	return strings.TrimRight(text, ".:")
}

package train

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

const (
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
	digits       = "0123456789"
)

// A template is a line of a grammar file.
type template []part

// A part is a reference, a choice between templates, or else plain text.
type part struct {
	text    string
	ref     *reference
	choices []template
}

// A reference is "{name}", "{name2}", "{name.ext}" or "{in_name}".
type reference struct {
	identity
	extension string
	within    bool
	rule      *rule // nil for a built-in slot
}

// References of one entry with the same identity have the same value.
type identity struct{ name, index string }

var referenceSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{(in_)?([A-Za-z_]+)(\d?)(\.[a-z0-9.]+)?\}`)
})

// parseCommand leaves braces that name nothing as they are, for awk and its like.
func parseCommand(line string, rules map[string]*rule) template {
	var parsed template
	start := 0
	for i := 0; i < len(line); i++ {
		if line[i] != '{' || i > 0 && line[i-1] == '$' {
			continue
		}
		if ref, length := parseReference(line[i:], rules); ref != nil {
			parsed = append(parsed, part{text: line[start:i]}, part{ref: ref})
			start = i + length
			i = start - 1
		}
	}
	return append(parsed, part{text: line[start:]})
}

func parseReference(text string, rules map[string]*rule) (*reference, int) {
	match := referenceSyntax().FindStringSubmatch(text)
	if match == nil {
		return nil, 0
	}
	ref := &reference{identity: identity{match[2], match[3]}, extension: match[4], within: match[1] != ""}
	if rules[match[1]+ref.name] != nil {
		ref.name, ref.within = match[1]+ref.name, false
	}
	if ref.rule = rules[ref.name]; ref.rule == nil && !isSlot(ref.name) {
		return nil, 0
	}
	return ref, len(match[0])
}

// parseWording also reads "(a|b)". Brackets without a bar are text.
func parseWording(line string, rules map[string]*rule) template {
	var parsed template
	start := 0
	for i := 0; i < len(line); i++ {
		if line[i] != '(' {
			continue
		}
		sources, length := splitChoice(line[i:])
		if len(sources) < 2 {
			continue
		}
		choices := make([]template, len(sources))
		for j, source := range sources {
			choices[j] = parseWording(source, rules)
		}
		parsed = append(append(parsed, parseCommand(line[start:i], rules)...), part{choices: choices})
		start = i + length
		i = start - 1
	}
	return append(parsed, parseCommand(line[start:], rules)...)
}

// splitChoice returns what the bracket at the start of text holds between its
// bars, and its length. A bracket that is never closed holds nothing.
func splitChoice(text string) (sources []string, length int) {
	depth, start := 0, 1
	for i := range len(text) {
		switch {
		case text[i] == '(':
			depth++
		case text[i] == '|' && depth == 1:
			sources, start = append(sources, text[start:i]), i+1
		case text[i] == ')':
			if depth--; depth == 0 {
				return append(sources, text[start:i]), i + 1
			}
		}
	}
	return nil, 0
}

// leaves yields the texts and references of every choice.
func (t template) leaves() iter.Seq[part] {
	return func(yield func(part) bool) { t.walk(yield) }
}

func (t template) walk(yield func(part) bool) bool {
	for _, p := range t {
		if p.choices == nil && !yield(p) {
			return false
		}
		for _, choice := range p.choices {
			if !choice.walk(yield) {
				return false
			}
		}
	}
	return true
}

// unknown returns the first text that looks like a reference and is none.
func (t template) unknown() string {
	for p := range t.leaves() {
		for i := range len(p.text) {
			if p.text[i] != '{' || strings.HasSuffix(p.text[:i], "$") {
				continue
			}
			if match := referenceSyntax().FindString(p.text[i:]); match != "" {
				return match
			}
		}
	}
	return ""
}

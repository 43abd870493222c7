package train

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxWeight = 1_000_000

// A parser reads one grammar file, line by line.
type parser struct {
	rules  map[string]*rule
	order  []*rule
	weight float64
	rule   *rule
	entry  *entry
}

// parseFile returns the entries of a file's main rule, scaled by the file's weight.
func parseFile(path, text string) ([]*entry, error) {
	p := parser{rules: map[string]*rule{}, weight: 1}
	lines := strings.Split(text, "\n")
	// A rule may be used above its definition, so the names come first.
	for _, line := range lines {
		if name, ok := ruleName(line); ok && p.rules[name] == nil {
			p.rules[name] = &rule{name: name}
			p.order = append(p.order, p.rules[name])
		}
	}
	for i, line := range lines {
		if err := p.read(position{path, i + 1}, strings.TrimSpace(line)); err != nil {
			return nil, err
		}
	}
	main := p.rules["main"]
	if main == nil || len(main.entries) == 0 {
		return nil, position{path, 1}.errorf("no entries under %q", ":: main")
	}
	if err := check(p.order); err != nil {
		return nil, err
	}
	for _, e := range main.entries {
		e.weight *= p.weight
	}
	return main.entries, nil
}

func ruleName(line string) (string, bool) {
	name, ok := strings.CutPrefix(strings.TrimSpace(line), "::")
	return strings.TrimSpace(name), ok
}

func (p *parser) read(at position, line string) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	if !utf8.ValidString(line) {
		return at.errorf("not UTF-8 text")
	}
	if strings.Contains(line, markerStart) {
		return at.errorf("%q is reserved for the generator", markerStart)
	}
	if name, ok := ruleName(line); ok {
		if name == "" || strings.Trim(strings.ToLower(name), lowerLetters+"_") != "" {
			return at.errorf("bad rule name %q\nuse letters and _", name)
		}
		p.rule, p.entry = p.rules[name], nil
		return nil
	}
	if p.rule == nil {
		return p.readFileWeight(at, line)
	}
	head, command, _ := strings.Cut(line, " ")
	if head[0] == '$' && strings.Trim(head[1:], digits) == "" {
		return p.readEntry(at, head[1:], command)
	}
	if p.entry == nil {
		return at.errorf("wording %q has no command\nput a line \"$ COMMAND\" above it", line)
	}
	parsed := parseWording(line, p.rules)
	if unknown := parsed.unknown(); unknown != "" {
		return at.errorf("unknown slot %q", unknown)
	}
	p.entry.wordings = append(p.entry.wordings, wording{at, line, parsed})
	return nil
}

func (p *parser) readFileWeight(at position, line string) (err error) {
	words := strings.Fields(line)
	if len(words) != 3 || !slices.Equal(words[:2], []string{"%", "weight"}) {
		return at.errorf("%q stands outside any rule\nstart one with \":: main\"", line)
	}
	p.weight, err = parseWeight(at, words[2])
	return err
}

func (p *parser) readEntry(at position, weight, command string) (err error) {
	p.entry = &entry{at: at, weight: 1, command: parseCommand(command, p.rules)}
	p.rule.entries = append(p.rule.entries, p.entry)
	if weight != "" {
		p.entry.weight, err = parseWeight(at, weight)
	}
	return err
}

func parseWeight(at position, text string) (float64, error) {
	weight, err := strconv.ParseFloat(text, 64)
	if err != nil || !(weight > 0 && weight <= maxWeight) {
		return 0, at.errorf("weight %q is not a number above 0 and up to %d", text, maxWeight)
	}
	return weight, nil
}

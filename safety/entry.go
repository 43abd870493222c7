package safety

import (
	"fmt"
	"slices"
	"strings"
)

// An entry is one line of the table with the lines indented below it:
// a program, some of its subcommands, or some of its flags.
type entry struct {
	names []string
	effects
	flags, subcommands []*entry
	always             *entry    // ALL: holds for every subcommand
	withOperands       [2]*entry // ARG and ARG2: replaces the entry given one or two operands
}

type effects struct {
	rating  string // a risk's name, "unknown", or ""
	reason  string
	roles   []role // of the operands
	many    int    // which role repeats, or -1
	traits  trait
	special string // the code that knows more
}

func parseEntry(block string) (*entry, error) {
	var open []*entry // the entry at each level of indentation
	for line := range strings.Lines(block) {
		text := strings.TrimSpace(line)
		names, spec := splitLine(text)
		e := &entry{names: strings.Fields(names)}
		level := (len(line) - len(strings.TrimLeft(line, " "))) / 2
		if err := e.effects.parse(spec); err != nil || level > len(open) || len(e.names) == 0 {
			return nil, fmt.Errorf("bad line %q in the table of programs: %v", text, err)
		}
		open = append(open[:level], e)
		if level == 0 {
			continue
		}
		switch parent, name := open[level-1], e.names[0]; {
		case name == "ALL":
			parent.always = e
		case name == "ARG":
			parent.withOperands[0] = e
		case name == "ARG2":
			parent.withOperands[1] = e
		case name[0] == '-':
			parent.flags = append(parent.flags, e)
		default:
			parent.subcommands = append(parent.subcommands, e)
		}
	}
	return open[0], nil
}

func (e *effects) parse(spec string) error {
	spec, reason, _ := strings.Cut(spec, `"`)
	e.reason, e.many = strings.TrimSuffix(strings.TrimSpace(reason), `"`), -1
	for word := range strings.FieldsSeq(spec) {
		name, repeats := strings.CutSuffix(word, "...")
		if i := slices.Index(traitNames[:], word); i >= 0 {
			e.traits |= 1 << i
		} else if word == "unknown" || slices.Contains(riskNames[:], word) {
			e.rating = word
		} else if special, ok := strings.CutPrefix(word, "@"); ok {
			e.special = special
		} else if !slices.Contains(roleNames[:], role(name)) {
			return fmt.Errorf("unknown word %q", word)
		} else if e.roles = append(e.roles, role(name)); repeats {
			e.many = len(e.roles) - 1
		}
	}
	return nil
}

// roleOf returns the role of operand i of n.
func (e *effects) roleOf(i, n int) role {
	if e.many >= 0 && i >= e.many {
		i = max(e.many, len(e.roles)-(n-i))
	}
	if i < len(e.roles) {
		return e.roles[i]
	}
	return roleText
}

// matchesName matches a word against a name in the table, which may end in "*".
func matchesName(name, word string) bool {
	if prefix, ok := strings.CutSuffix(name, "*"); ok {
		return strings.HasPrefix(word, prefix)
	}
	return name == word
}

func (e *entry) subcommand(word string) *entry {
	for _, sub := range e.subcommands {
		if slices.ContainsFunc(sub.names, func(name string) bool { return matchesName(name, word) }) {
			return sub
		}
	}
	return nil
}

package safety

import (
	"slices"
	"strings"

	"saysh/internal/is"
)

// takeFlags reads the flags in one word, and returns the words that they leave.
func (c *invocation) takeFlags(word value, rest []value) []value {
	name, attached, hasValue := word.cut("=")
	f, listed := c.findFlag(name.pattern)
	if long := strings.HasPrefix(word.pattern, "--") || c.is(longFlags); long || listed && len(name.pattern) > 2 {
		if hasValue && f.traits&dry != 0 && is.OneOf(attached.pattern, "false none no 0") {
			return rest
		}
		return c.takeFlag(f, listed, attached, hasValue, rest)
	}
	for i := 1; i < len(word.pattern); i++ {
		f, listed := c.findFlag("-" + word.pattern[i:i+1])
		if f.role != "" {
			return c.takeFlag(f, listed, word.with(word.pattern[i+1:]), i+1 < len(word.pattern), rest)
		}
		c.takeFlag(f, listed, value{}, false, nil)
	}
	return rest
}

func (c *invocation) takeFlag(f flag, listed bool, attached value, hasValue bool, rest []value) []value {
	if !listed && c.is(strict) && strings.Trim(f.name, "-0123456789") != "" {
		c.stranger = showMarks(f.name)
	}
	kind, optional := strings.CutSuffix(string(f.role), "?")
	switch f.role = role(kind); {
	case hasValue:
		f.value = attached
	case f.role != "" && !optional && len(rest) > 0:
		f.value, rest = rest[0], rest[1:]
	default:
		f.role = ""
	}
	c.flags = append(c.flags, f)
	if len(f.roles) > 0 { // this decides where a wrapped command begins
		c.roles, c.many = f.roles, f.many
	}
	if f.traits&ordered != 0 { // the words after it are not the program's own
		c.operands, rest = append(c.operands, rest...), nil
	}
	if slices.Equal(f.roles, []role{roleCommand}) {
		c.operands, c.wraps, rest = append(c.operands, rest...), len(rest), nil
	}
	return rest
}

// findFlag looks a flag up, from the subcommand outwards. As getopt does, it takes
// the start of a long flag for the whole, but never to rate a command lower.
func (c *invocation) findFlag(name string) (f flag, listed bool) {
	for _, e := range slices.Backward(c.path) {
		for _, line := range e.flags {
			for _, spec := range line.names {
				full, _, _ := strings.Cut(spec, "=")
				if line.traits&alone != 0 && len(c.args) > 1 {
					continue
				}
				if matchesName(full, name) {
					return flagFrom(spec, line), true
				}
				if !listed && len(name) > 3 && name[1] == '-' && strings.HasPrefix(full, name) &&
					line.rating != "low" && line.traits&(dry|keep) == 0 {
					f, listed = flagFrom(spec, line), true
				}
			}
		}
	}
	if !listed {
		f = flag{name: name, entry: &entry{}}
	}
	return f, listed
}

// flagFrom reads "-v", "-n=", "-o=write", or "-i=?" for a value that must be attached.
func flagFrom(spec string, line *entry) flag {
	name, kind, takesValue := strings.Cut(spec, "=")
	if takesValue && (kind == "" || kind == "?") {
		kind = string(roleText) + kind
	}
	return flag{name: name, role: role(kind), entry: line}
}

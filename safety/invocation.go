package safety

import (
	"slices"

	"saysh/internal/is"
)

// An invocation is a program's arguments, sorted by its entry in the table.
type invocation struct {
	program  string
	args     []value
	path     []*entry // the program, then each subcommand
	effects           // of the last of those, with the roles and traits that flags give
	flags    []flag
	operands []value
	wraps    int    // how many of the last args are a command that it runs
	stranger string // a flag or subcommand that the table lacks, where that matters

	listed int // its index in Calls, or -1
	in     input
	out    value
	loaded taint    // of the files that it reads
	wrote  []target // the files that get its output
	spoke  bool     // out is more than a guess
}

type flag struct {
	name  string // as in the table
	role  role   // of its value, or "" if it takes none
	value value
	*entry
}

func newInvocation(program string, e *entry, args []value, in input) *invocation {
	c := &invocation{program: program, args: args, in: in, out: unknownValue("")}
	c.out.taint = in.taint
	for _, arg := range args {
		c.out.absorb(arg.taint)
	}
	if e != nil {
		c.enter(e)
		c.sortArgs()
		c.settle()
	}
	return c
}

func (c *invocation) enter(e *entry) {
	c.path = append(c.path, e)
	c.become(e)
}

func (c *invocation) become(e *entry) {
	c.effects = e.effects
	for _, outer := range c.path {
		c.traits |= outer.traits & (longFlags | builtin)
		if outer.always != nil {
			c.traits |= outer.always.traits
		}
	}
}

func (c *invocation) last() *entry { return c.path[len(c.path)-1] }

func (c *invocation) sortArgs() {
	flagsEnded := c.is(raw)
	for rest := c.args; len(rest) > 0; {
		word := rest[0]
		switch {
		case !flagsEnded && word.pattern == "--":
			flagsEnded = true
			c.flags = append(c.flags, flag{name: "--", entry: &entry{}})
		case !flagsEnded && len(word.pattern) > 1 && word.pattern[0] == '-':
			rest = c.takeFlags(word, rest[1:])
			continue
		case len(c.operands) == 0 && c.takeSubcommand(word):
			flagsEnded = flagsEnded || c.is(raw)
		default:
			if role := c.roleOf(len(c.operands), len(c.args)); role == roleCommand || role == roleLine {
				c.operands, c.wraps = append(c.operands, rest...), len(rest)
				return
			}
			c.operands = append(c.operands, word)
			flagsEnded = flagsEnded || c.is(ordered)
		}
		rest = rest[1:]
	}
}

func (c *invocation) takeSubcommand(word value) bool {
	parent := c.last()
	sub := parent.subcommand(word.String())
	if sub == nil && c.is(group) {
		sub = c.path[0].subcommand(word.String())
	}
	if sub != nil && len(c.path) < maxDepth {
		c.enter(sub)
		return true
	}
	if (len(parent.subcommands) > 0 || c.is(group)) && len(parent.roles) == 0 && parent.withOperands == [2]*entry{} {
		c.stranger = word.text
	}
	return false
}

// settle applies what the operands and flags change about the entry.
func (c *invocation) settle() {
	for n, e := range c.last().withOperands {
		if e != nil && len(c.operands) > n {
			c.become(e)
		}
	}
	for _, f := range c.flags {
		if f.rating != "" || f.traits&dry != 0 { // the flag says what happens instead
			c.rating = ""
			c.traits &^= root | tree
		}
	}
	for _, f := range c.flags {
		c.adopt(f.entry)
	}
}

func (c *invocation) adopt(f *entry) {
	c.traits |= f.traits
	if len(f.roles) > 0 {
		c.roles, c.many = f.roles, f.many
	}
	if f.special != "" {
		c.special = f.special
	}
}

func (c *invocation) is(t trait) bool { return c.traits&t != 0 }

// has reports whether one of the flags, which are separated by spaces, was given.
func (c *invocation) has(names string) bool {
	return slices.ContainsFunc(c.flags, func(f flag) bool { return is.OneOf(f.name, names) })
}

// values returns the values of the named flags, in order.
func (c *invocation) values(names string) (values []value) {
	for _, f := range c.flags {
		if is.OneOf(f.name, names) {
			values = append(values, f.value)
		}
	}
	return values
}

// value returns the last value of the named flags.
func (c *invocation) value(names string) (value, bool) {
	values := c.values(names)
	if len(values) == 0 {
		return value{}, false
	}
	return values[len(values)-1], true
}

// ownAndWrapped parts the operands into c's own and the command that it runs.
func (c *invocation) ownAndWrapped() (own, command []value) {
	n := len(c.operands) - c.wraps
	return c.operands[:n], c.operands[n:]
}

// ownArgs leaves out the command that c runs, unless that is a string for a shell.
func (c *invocation) ownArgs() []value {
	own := len(c.args) - c.wraps
	if c.wraps > 0 && slices.Contains(c.roles, roleLine) && !arePlainWords(c.args[own:]) {
		return c.args
	}
	return c.args[:own+countAssignments(c.args[own:])]
}

// print adds to what c is known to print.
func (c *invocation) print(v value) {
	if c.spoke {
		v = concat(c.out, v)
	}
	c.out, c.spoke = v, true
}

func (c *invocation) asksForHelp() bool {
	if len(c.args) == 0 || len(c.operands) > 0 && len(c.args) > 1 || len(c.flags) > 1 {
		return false
	}
	last := c.args[len(c.args)-1].pattern
	return (last == "--help" || last == "--version" && len(c.args) == 1) && (c.is(raw) || c.has(last))
}

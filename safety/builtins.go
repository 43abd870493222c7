package safety

import (
	"path"
	"slices"
	"strings"
)

// cd follows cd, pushd and popd.
func (j *judge) cd(c *invocation) {
	operands := slices.DeleteFunc(slices.Clone(c.operands), func(v value) bool { return v.dropped })
	to := j.valueOf("HOME")
	switch {
	case c.program == "popd", len(operands) > 0 && operands[0].pattern == "-":
		to = j.valueOf("OLDPWD")
	case len(operands) > 0 && operands[0].pattern == "":
		return
	case len(operands) > 0:
		to = operands[0].matched()
	}
	from := fromPattern(j.dir)
	j.touch(c, roleChdir, to)
	j.set("OLDPWD", from)
	c.print(value{})
}

// readBuiltin follows read, mapfile and getopts, which set variables from their input.
func (j *judge) readBuiltin(c *invocation) {
	names := slices.Concat(c.operands, c.values("-a"))
	if len(names) == 0 {
		names = []value{literal("REPLY")}
	}
	line := c.in.with(strings.TrimRight(c.in.pattern, "\n"))
	line.unknown = true
	if len(names) > 1 || line.pattern == "" {
		line = line.with(hole)
	}
	for _, name := range names {
		j.assign(name.pattern, false, line.split("\n")...)
	}
	c.print(value{})
}

// setBuiltin follows set, shift and unset.
func (j *judge) setBuiltin(c *invocation) {
	switch {
	case c.program == "unset":
		for _, name := range c.operands {
			j.set(name.pattern)
			delete(j.funcs, name.pattern)
		}
	case c.program == "shift":
		j.params = j.params[min(1, len(j.params)):]
	case len(c.args) == 0:
		j.environment(c)
	case len(c.operands) > 0:
		j.params = c.operands
	}
	j.nounset = j.nounset || c.program == "set" && (c.has("-u") || anyOf(c.values("-o"), "nounset"))
}

func (j *judge) alias(c *invocation) {
	for _, operand := range c.operands {
		if name, code, found := operand.cut("="); found {
			j.aliases[name.pattern] = code
		}
	}
}

func (j *judge) test(c *invocation) {
	for _, arg := range c.args {
		if !arg.dropped { // [ -n $X ] is true without X
			j.tested(arg)
		}
	}
}

func (j *judge) sourceBuiltin(c *invocation) {
	switch {
	case len(c.operands) == 0:
	case c.operands[0].pattern == "/etc/os-release": // which by its standard only sets variables
		j.load(c, c.operands[0])
	case strings.HasSuffix(c.operands[0].pattern, "bin/activate"):
		j.read(j.target(c.operands[0]), false)
		j.acts(Medium, "activates the environment %s", brief(path.Dir(path.Dir(c.operands[0].text))))
	default:
		j.scriptFile(c, c.operands[0], c.operands[1:])
	}
}

// environment marks a listing of all variables, among which tokens are often kept.
func (j *judge) environment(c *invocation) {
	if len(c.operands) == 0 {
		c.out.secret = "the environment, with any tokens in it,"
	}
}

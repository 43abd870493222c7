package safety

import (
	"cmp"
	"slices"
	"strings"

	"saysh/internal/is"
)

// invoke judges a program that the table knows.
func (j *judge) invoke(c *invocation) {
	if c.asksForHelp() && (c.stranger == "" || len(c.args) == 1) {
		return
	}
	if c.stranger != "" {
		j.unjudged("runs %s with %s, whose effects are not known", c.program, brief(c.stranger))
		j.guess(c.operands)
	}
	if !c.is(builtin) {
		defer func(dir string, asRoot bool) { j.dir, j.asRoot = dir, asRoot }(j.dir, j.asRoot)
	}
	if c.special == "sudo" { // before what it runs, and before its need of root is put in words
		j.asRoot = true
	}
	own, _ := c.ownAndWrapped()
	j.rate(c, &c.effects, own)
	for _, f := range c.flags {
		subjects := c.operands
		if f.role != "" && len(subjects) == 0 {
			subjects = []value{f.value}
		}
		j.rate(c, &f.effects, subjects)
		if f.role != "" {
			j.touch(c, f.role, f.value)
		}
	}
	j.touchOperands(c)
	if c.program == "git" {
		j.gitConfig(c)
	}
	if c.special != "" {
		specialCode()[c.special](j, c)
	}
	j.applyTraits(c)
	for _, t := range c.wrote {
		j.store(t, c.out)
	}
}

// rate reports the rating that a line of the table gives. In its reason,
// "{the rest}" stands for the operands, or for those words if there are none.
func (j *judge) rate(c *invocation, e *effects, subjects []value) {
	if e.rating == "" || e.rating == "low" || c.is(dry) && e.rating != "unknown" {
		return
	}
	reason := e.reason
	if before, rest, ok := strings.Cut(reason, "{"); ok {
		fallback, after, _ := strings.Cut(rest, "}")
		named := slices.DeleteFunc(slices.Clone(subjects), value.nameless)
		reason = strings.TrimRight(before+cmp.Or(brief(join(named, " ").text), fallback)+after, ": ")
	}
	switch risk := Risk(slices.Index(riskNames[:], e.rating)); {
	case e.rating == "unknown":
		j.unjudged("%s", cmp.Or(reason, "runs "+c.program+", whose effects are not known"))
		if len(c.roles) == 0 {
			j.guess(c.operands)
		}
	case c.is(onFiles | tree):
		j.note(risk, "%s", reason)
	default:
		j.acts(risk, "%s", reason)
	}
}

func (j *judge) touchOperands(c *invocation) {
	own, inner := c.ownAndWrapped()
	paths, readsFile := 0, false
	for i, operand := range own {
		if role := c.roleOf(i, len(own)); role != roleText {
			paths++
			readsFile = readsFile || role == roleRead && operand.pattern != "-"
			j.touch(c, role, operand)
		}
	}
	if paths == 0 && c.is(here) && len(c.roles) > 0 {
		j.touch(c, c.roles[len(c.roles)-1], literal("."))
	}
	switch {
	case len(inner) == 0, is.OneOf(c.special, "xargs fd"):
	case slices.Contains(c.roles, roleLine) && !arePlainWords(inner):
		j.innerScript(c, join(inner, " "), nil, c.in)
	default:
		j.innerCommand(c, inner, c.in)
	}
	if !readsFile && c.is(filter|narrow) {
		lines := c.in.value
		lines.unknown = true
		if !c.is(filter) {
			lines = lines.narrowed()
		}
		c.print(lines)
	}
}

// touch judges what c does with one operand.
func (j *judge) touch(c *invocation, r role, v value) {
	switch r {
	case roleText:
	case roleProbe, roleLook:
		j.look(j.target(dashAsStream(v)), c.is(recursive), r == roleLook)
	case roleRead:
		j.load(c, v)
	case rolePeek:
		v.unknown = true // so that it need not exist
		j.load(c, v)
	case roleForm:
		if file, ok := formFile(v); ok {
			j.load(c, file)
		}
	case roleChdir:
		t := j.target(v)
		j.look(t, false, true)
		j.dir = t.marked
	case roleRun:
		j.runFile(v)
	case roleScript:
		j.innerScript(c, v, nil, c.in)
	default:
		j.modify(c, r, v)
	}
}

// load reads a file into c.
func (j *judge) load(c *invocation, name value) {
	content := j.read(j.target(dashAsStream(name)), c.is(recursive))
	c.loaded.absorb(content.taint)
	c.out.absorb(content.taint)
}

// process reads a file into c, which writes the result back if it works in place.
func (j *judge) process(c *invocation, file value, inPlace bool) {
	j.load(c, file)
	if inPlace {
		j.modify(c, roleEdit, file)
	}
}

// modify changes a file on behalf of c, as far as c's flags let it.
func (j *judge) modify(c *invocation, r role, name value) {
	if (r == roleWrite || r == roleAppend) && !is.OneOf(c.special, "copy link sync") {
		name = dashAsStream(name)
	}
	t := j.target(name)
	if c.is(dry) {
		j.look(t, c.is(recursive), false)
		return
	}
	if r == roleWrite && c.is(keep) {
		r = roleCreate
	}
	j.change(r, t, c.is(recursive))
	if r == roleWrite || r == roleCreate || r == roleAppend {
		c.wrote = append(c.wrote, t)
	}
}

func (j *judge) applyTraits(c *invocation) {
	if c.is(root) && !c.is(dry|noRoot) {
		j.needsRoot()
	}
	if c.is(state) {
		j.changeShell()
	}
	if c.is(tree) && !c.is(dry) {
		j.record(&j.found.Writes, j.target(literal(".")), Path{})
	}
	if c.is(secret) {
		c.out.secret = "a secret from " + c.program
		j.readsSecret(c.out.secret)
	}
	if c.is(net | fetch | send) {
		j.found.Network = true
		for _, arg := range c.args {
			if !strings.HasPrefix(strings.ToLower(arg.pattern), "authorization:") { // which is what a token is for
				j.sends(arg.taint)
			}
		}
	}
	if c.is(send) && !c.is(dry) {
		j.sends(c.in.taint)
		j.sends(c.loaded)
	}
	c.out.downloaded = c.out.downloaded || c.is(fetch)
}

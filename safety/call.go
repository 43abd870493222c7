package safety

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
)

// missCost is the work of searching the whole table in vain.
const missCost = 100

func (j *judge) simpleCommand(call *syntax.CallExpr, in input) (out value) {
	words := j.words(call.Args, in)
	run := func() {
		for _, a := range call.Assigns {
			j.assignment(a, len(words) > 0, in)
		}
		out = j.run(words, in)
	}
	switch {
	case len(words) == 0:
		j.changeShell()
		run()
	case len(call.Assigns) == 0:
		run()
	default: // the assignments end with the command, but what it sets lasts
		before, steered := map[string]variable{}, j.steered
		for _, a := range call.Assigns {
			if v, ok := j.vars[a.Name.Value]; ok {
				before[a.Name.Value] = v
			}
		}
		run()
		for _, a := range call.Assigns {
			delete(j.vars, a.Name.Value)
			if v, ok := before[a.Name.Value]; ok {
				j.vars[a.Name.Value] = v
			}
		}
		j.steered = steered
	}
	return out
}

// run judges a program with its arguments, and returns what it prints.
func (j *judge) run(words []value, in input) value {
	for len(words) > 1 && words[0].dropped {
		words = words[1:]
	}
	if len(words) == 0 || !j.spend(2+len(words)) {
		return value{}
	}
	name, args := words[0], words[1:]
	program := path.Base(name.String())
	entry := findProgram(program)
	if entry == nil {
		j.spend(missCost)
	}
	c := newInvocation(program, entry, args, in)
	_, isFunction := j.funcs[name.String()]
	hasFolder := strings.Contains(name.pattern, "/")
	c.listed = j.list(name, c.ownArgs(), isFunction || c.is(builtin) && !hasFolder)
	j.runsProgram = j.runsProgram || !j.substituted && !c.is(state) && !(c.is(builtin) && c.wraps > 0)

	j.again(func() { j.otherReadings(name, args, in) })
	if isFunction {
		j.again(func() { c.out = j.callFunction(name.String(), args, in) })
		if entry == nil { // otherwise the definition may have been skipped
			return c.out
		}
	}
	switch {
	case name.downloaded:
		j.acts(Danger, downloadedCode)
	case name.text == "…":
		j.unjudged(unknownCode)
	case name.unknown || hasGlob(name.pattern):
		j.unjudged("runs %s, which is only known when the line runs", brief(name.text))
	case hasFolder && !is.OneOf(path.Dir(name.String()), programFolders):
		j.runFile(name)
	case entry == nil:
		j.unjudged("runs %s, whose effects are not known", brief(name.text))
	case j.steered != "" && !c.is(builtin):
		j.unjudged("runs %s with %s changed, which can load other code", program, j.steered)
	}
	if entry == nil {
		j.guess(args)
	} else {
		j.nested(func() { j.invoke(c) })
	}
	return c.out
}

// otherReadings judges what a command's first word may turn into: an alias that
// the line has defined, or the programs that a pattern matches.
func (j *judge) otherReadings(name value, args []value, in input) {
	if code, ok := j.aliases[name.pattern]; ok {
		delete(j.aliases, name.pattern) // an alias is not expanded inside itself
		j.subshell(func() {
			j.params = args
			j.script(concat(code, literal(` "$@"`)), in)
		})
		j.aliases[name.pattern] = code
	}
	if hasGlob(name.pattern) {
		var words []value
		for _, match := range slices.Sorted(slices.Values(j.existing(j.target(name)))) {
			words = append(words, literal(match))
		}
		if len(words) > 0 {
			j.run(append(words, args...), in)
		}
	}
}

// runFile judges running a file as a program or script.
func (j *judge) runFile(name value) {
	if j.read(j.target(name), false).downloaded {
		j.acts(Danger, downloadedCode)
	} else {
		j.unjudged("runs %s, whose effects are not known", brief(tilde(name.text, j.env.Home)))
	}
}

// guess records the arguments of a program that we cannot judge as paths that it may touch.
func (j *judge) guess(args []value) {
	for _, arg := range args {
		if _, after, found := arg.cut("="); found {
			arg = after
		}
		if arg.pattern == "" || arg.pattern[0] == '-' || !j.spend(touchCost) {
			continue
		}
		t := j.target(arg)
		j.found.ReadsSecret = j.found.ReadsSecret || isSecret(t.pattern)
		j.record(&j.found.Reads, t, Path{Guessed: true})
		j.record(&j.found.Writes, t, Path{Guessed: true})
	}
}

// list adds a call to the assessment and returns its index, or -1 if it was there already.
func (j *judge) list(name value, args []value, builtin bool) int {
	if j.repeating {
		return -1
	}
	call := Call{Name: name.arg(), Wrapper: j.wrapper, Builtin: builtin, Remote: j.place != onThisMachine, Span: name.span}
	if !name.unknown && !hasGlob(name.pattern) {
		call.Program = path.Base(name.text)
	}
	for _, arg := range args {
		call.Args = append(call.Args, arg.arg())
		if call.InLine() {
			call.End = max(call.End, arg.span.End)
		}
	}
	j.found.Calls = append(j.found.Calls, call)
	return len(j.found.Calls) - 1
}

// listKeyword lists a command that has a syntax node of its own.
func (j *judge) listKeyword(keyword string, pos syntax.Pos, args []value) {
	name := literal(keyword)
	if start := int(pos.Offset()); !j.reparsed {
		name.span = Span{Start: start, End: min(start+len(keyword), len(j.source))}
	}
	j.list(name, args, true)
}

// wrapped runs f with the calls in it credited to a wrapper.
func (j *judge) wrapped(wrapper string, f func()) {
	outer := j.wrapper
	j.wrapper = wrapper
	f()
	j.wrapper = outer
}

// inner runs f, which judges what c starts, in the process and the place where c starts it.
func (j *judge) inner(c *invocation, f func() value) {
	if c.is(dry) {
		return
	}
	run := func() { j.wrapped(c.program, func() { c.print(f()) }) }
	if c.is(builtin) {
		run()
		return
	}
	j.subshell(func() {
		switch {
		case c.is(remote):
			j.place, j.dir, j.asRoot = onOtherMachine, escapeGlob(j.env.Home), false
		case c.is(container):
			j.place, j.dir, j.asRoot = inContainer, "/"+hole, false
		}
		run()
	})
}

// innerCommand judges words that c runs as a command, after any NAME=VALUE.
func (j *judge) innerCommand(c *invocation, words []value, in input) {
	j.inner(c, func() value {
		n := countAssignments(words)
		for _, word := range words[:n] {
			name, v, _ := word.cut("=")
			j.assign(name.pattern, true, v)
		}
		return j.run(words[n:], in)
	})
}

// innerScript judges code that c hands to a shell, with params for $1 and on.
func (j *judge) innerScript(c *invocation, code value, params []value, in input) {
	j.inner(c, func() value {
		if !c.is(builtin) {
			j.newShell(params)
		}
		return j.script(code, in)
	})
}

func countAssignments(words []value) int {
	n := slices.IndexFunc(words, func(word value) bool {
		name, _, found := strings.Cut(word.pattern, "=")
		return !found || !syntax.ValidName(name)
	})
	if n < 0 {
		return len(words)
	}
	return n
}

// arePlainWords reports whether joining words and parsing the result gives the same words.
func arePlainWords(words []value) bool {
	return !slices.ContainsFunc(words, func(word value) bool {
		return word.unknown || strings.ContainsAny(word.pattern, blanks+"\\\"'`$;&|<>(){}~#!")
	})
}

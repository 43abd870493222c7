package safety

import (
	"slices"
	"strings"

	"saysh/internal/is"
)

// shell judges sh and its like, which take code from -c, a file or stdin.
func (j *judge) shell(c *invocation) {
	operands := c.operands
	if len(operands) > 0 && operands[0].pattern == "-" {
		operands = operands[1:]
	}
	if is.OneOf(c.program, "fish csh tcsh") && c.has("-c") {
		j.unjudged("runs %s code, which can only be read as if it were bash", c.program)
	}
	switch {
	case c.is(dry):
		for _, file := range operands[:min(1, len(operands))] {
			if !c.has("-c") {
				j.load(c, file)
			}
		}
	case c.has("-c") && len(operands) > 0:
		j.subshell(func() {
			if len(operands) > 1 {
				j.vars["0"] = variable{operands[1:2], true}
			}
			j.innerScript(c, operands[0], operands[min(2, len(operands)):], c.in)
		})
	case len(operands) > 0 && !c.has("-s"):
		j.scriptFile(c, operands[0], operands[1:])
	default:
		j.scriptInput(c, operands)
	}
}

// scriptFile judges a shell script, which can be read if the line itself made it.
func (j *judge) scriptFile(c *invocation, name value, params []value) {
	t := j.target(dashAsStream(name))
	if t.pattern == "/dev/stdin" {
		j.scriptInput(c, params)
		return
	}
	if code, ok := j.written[t.pattern]; ok {
		j.innerScript(c, code, params, c.in)
	}
	j.runFile(name)
	j.guess(params)
}

// scriptInput judges a shell that takes its commands from stdin.
func (j *judge) scriptInput(c *invocation, params []value) {
	if !c.in.fed && !c.in.downloaded {
		j.unjudged("starts a shell, whose commands are not checked")
		return
	}
	if c.in.unknown {
		j.unjudged(unknownCode)
	}
	j.innerScript(c, c.in.value, params, input{unknownValue(""), true})
}

// sudo judges the shell that sudo and su start when they are given no command.
func (j *judge) sudo(c *invocation) {
	if c.wraps == 0 && (c.program == "su" && !c.has("-c --command") || c.has("-i -s --login --shell")) {
		j.scriptInput(c, nil)
	}
}

func (j *judge) xargs(c *invocation) {
	command := c.operands
	if len(command) == 0 {
		c.print(c.in.value)
		return
	}
	items := c.in.value
	if file, ok := c.value("-a --arg-file"); ok {
		items = j.read(j.target(file), false)
	}
	placeholder, replaces := c.value("-I -J -i --replace")
	separators := blanks
	if replaces || c.has("-0 --null -d --delimiter") {
		separators = "\n"
	}
	if placeholder.pattern == "" {
		placeholder = literal("{}")
	}
	j.each(items.split(separators), func(item value) {
		item.taint, item.text, item.span = items.taint, "…", Span{}
		words := append(slices.Clone(command), item)
		if replaces {
			words = fillIn(command, placeholder.pattern, item)
		}
		j.innerCommand(c, words, input{value: unknownValue("")})
	})
}

// parallel judges GNU parallel, which joins its command and hands it to a shell.
func (j *judge) parallel(c *invocation) {
	command, items := c.operands, c.in.split("\n")
	if i := slices.IndexFunc(command, func(v value) bool { return strings.HasPrefix(v.pattern, ":::") }); i >= 0 {
		items = command[i+1:]
		if command[i].pattern != ":::" {
			items = nil
		}
		command = command[:i]
	}
	line := join(command, " ")
	if !strings.Contains(line.pattern, "{") {
		line = concat(line, literal(" {}"))
	}
	for _, variant := range []string{"{.}", "{/}", "{//}", "{/.}", "{1}", "{2}"} {
		line = line.with(strings.ReplaceAll(line.pattern, variant, anyName+hole))
	}
	j.each(items, func(item value) {
		j.innerScript(c, fillIn([]value{line}, "{}", item.matched())[0], nil, input{unknownValue(""), true})
	})
}

// fillIn puts an item in the place of a placeholder such as {}.
func fillIn(words []value, placeholder string, item value) []value {
	filled := slices.Clone(words)
	for i, word := range filled {
		if n := strings.Count(word.pattern, placeholder); n > 0 {
			word.pattern = hole
			if n*len(item.pattern) <= maxLine {
				word.pattern = strings.ReplaceAll(words[i].pattern, placeholder, item.pattern)
			}
			word.unknown = true
			word.absorb(item.taint)
			filled[i] = word
		}
	}
	return filled
}

// fd judges the command that fd -x runs on what it finds.
func (j *judge) fd(c *invocation) {
	own, command := c.ownAndWrapped()
	names, folder := hole, literal(".")
	if !c.has("-e --extension") && (len(own) == 0 || strings.Trim(own[0].String(), ".*") == "") {
		names = anyName
	}
	if len(own) > 1 {
		folder = own[1]
	}
	j.look(j.target(folder), true, true)
	if !slices.ContainsFunc(command, func(v value) bool { return strings.Contains(v.pattern, "{") }) {
		command = append(slices.Clone(command), literal("{}"))
	}
	j.innerCommand(c, fillIn(command, "{}", folder.with(folder.pattern+"/"+anyDepth+names)), c.in)
}

// piped judges the commands that ssh or at takes from stdin.
func (j *judge) piped(c *invocation) {
	if c.wraps == 0 && c.in.fed && !c.has("-N -W") {
		j.scriptInput(c, nil)
	}
}

// tmux notices commands that follow a ";", and those that a format runs.
func (j *judge) tmux(c *invocation) {
	if slices.ContainsFunc(c.args, func(v value) bool { return strings.HasSuffix(v.pattern, ";") || strings.Contains(v.pattern, "#(") }) {
		j.unjudged("has tmux run further commands")
	}
}

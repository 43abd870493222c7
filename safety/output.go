package safety

import (
	"encoding/base64"
	"path"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
)

func (j *judge) echo(c *invocation) {
	words, end, escapes := c.args, "\n", false
	for len(words) > 0 && len(words[0].pattern) > 1 && strings.TrimRight(words[0].pattern, "neE") == "-" {
		escapes = escapes || strings.Contains(words[0].pattern, "e")
		if strings.Contains(words[0].pattern, "n") {
			end = ""
		}
		words = words[1:]
	}
	line := join(words, " ").matched()
	if escapes {
		text, _, _ := expand.Format(&expand.Config{}, line.String(), nil)
		line = line.with(escapeGlob(text))
	}
	c.print(concat(line, literal(end)))
}

var wideField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-+ #.]*\d{3}`) })

func (j *judge) printf(c *invocation) {
	if len(c.operands) == 0 {
		return
	}
	format, args := c.operands[0].String(), []string{}
	for _, operand := range c.operands[1:] {
		args = append(args, operand.matched().String())
	}
	var text strings.Builder
	for wide := strings.ContainsAny(format, "0123456789") && wideField().MatchString(format); ; {
		if wide || !j.spend(1+len(format)/8) {
			text.WriteString(hole)
			break
		}
		part, used, err := expand.Format(&expand.Config{}, format, args)
		if err != nil {
			part = hole
		}
		text.WriteString(strings.ReplaceAll(part, "\x00", "\n"))
		args = args[used:]
		if used == 0 || len(args) == 0 {
			break
		}
	}
	out := join(c.operands, " ").with(escapeGlob(text.String()))
	if name, ok := c.value("-v"); ok {
		j.assign(name.pattern, false, out)
		out = value{}
	}
	c.print(out)
}

// names works out the output of the programs that paths and commands are commonly built from.
func (j *judge) names(c *invocation) {
	operand := unknownValue("")
	if len(c.operands) > 0 {
		operand = c.operands[0]
	}
	result := hole
	switch c.program {
	case "pwd":
		result = j.dir
	case "whoami", "logname":
		result = escapeGlob(j.env.User)
	case "id":
		if c.has("-n") && c.has("-u -g") && len(c.operands) == 0 {
			result = escapeGlob(j.env.User)
		}
	case "uuidgen":
		result = fresh
	case "which":
		result = path.Join("/usr/bin", path.Base(operand.pattern))
	case "base64":
		if text, err := base64.StdEncoding.DecodeString(c.in.String()); err == nil && c.has("-d -D --decode") && len(c.operands) == 0 {
			operand, result = c.in.value, escapeGlob(string(text))
		}
	case "mktemp":
		result = "/tmp/tmp." + fresh
	case "realpath", "readlink":
		result = j.target(operand).marked
	case "dirname":
		if !hasMarks(operand.pattern) {
			result = path.Dir(operand.pattern)
		}
	case "basename":
		result = path.Base(strings.ReplaceAll(operand.pattern, anyDepth, ""))
		if len(c.operands) == 2 {
			result = strings.TrimSuffix(result, c.operands[1].pattern)
		}
	}
	operand.taint = c.out.taint
	c.print(operand.with(result + "\n"))
}

// sshAgent prints only variables, which is why people hand it to eval.
func (j *judge) sshAgent(c *invocation) {
	if c.wraps == 0 {
		c.print(literal("export SSH_AUTH_SOCK SSH_AGENT_PID\n"))
	}
}

// ls prints names that a later command may act on.
func (j *judge) ls(c *invocation) {
	if c.has("-l") {
		return
	}
	if len(c.operands) == 0 {
		c.print(fromPattern(anyName + "\n"))
	}
	for _, operand := range c.operands {
		if !c.has("-d --directory") && !hasGlob(operand.pattern) {
			operand = operand.with(anyName + hole) // bare names, which only by chance exist here too
		}
		c.print(concat(operand.matched(), literal("\n")))
	}
}

// matches prints the names of the files in which grep -l finds something.
func (j *judge) matches(c *invocation) {
	var files []value
	for i, operand := range c.operands {
		if c.roleOf(i, len(c.operands)) == roleRead {
			files = append(files, operand)
		}
	}
	if len(files) == 0 {
		files = []value{literal(".")}
	}
	for i, file := range files {
		files[i] = file.matched().narrowed()
		if c.is(recursive) {
			files[i] = file.with(file.pattern + "/" + anyDepth + hole)
		}
	}
	c.print(concat(join(files, "\n"), literal("\n")))
}

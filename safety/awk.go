package safety

import (
	"slices"
	"strings"

	"saysh/internal/is"
)

func (j *judge) awk(c *invocation) {
	programs, files := c.values("-e --source"), c.operands
	if len(programs) == 0 && !c.has("-f --file -E") && len(files) > 0 {
		programs, files = files[:1], files[1:]
	}
	inPlace := false
	for _, library := range c.values("-i --include") {
		inPlace = library.pattern == "inplace"
		if !inPlace {
			j.runFile(library)
		}
	}
	for i, file := range files {
		if countAssignments(files[i:i+1]) == 0 {
			j.process(c, file, inPlace)
		}
	}
	program := join(programs, "\n")
	ts, ok := tokenize(program.String(), "awk")
	if !ok || slices.ContainsFunc(ts, func(t token) bool { return t.is("@") || t.kind == wordToken && strings.Contains(t.text, hole) }) {
		j.unjudged("runs an awk program that cannot be read")
	}
	j.awkEffects(c, ts)
}

// awkEffects finds system(), pipes, and the ">" that follows a print outside parentheses.
func (j *judge) awkEffects(c *invocation, ts tokens) {
	printing, depth := false, 0
	for i, t := range ts {
		switch {
		case t.kind == wordToken && t.text == "system":
			j.innerScript(c, ts.argument(i), nil, c.in)
		case t.kind == wordToken && is.OneOf(t.text, "print printf"):
			printing, depth = true, 0
		case t.is("( ["):
			depth++
		case t.is(") ]"):
			depth--
		case t.is("; }"), t.is("newline") && !ts.at(i-1).is(`, \ && ||`):
			printing = false
		case t.is("|") && ts.at(i+1).text == "getline":
			command := unknownValue("")
			if before := ts.at(i - 2); ts.at(i-1).kind == stringToken && before.kind == symbolToken && !before.is(") ]") {
				command = literal(unescapeQuoted(ts.at(i - 1).text))
			}
			j.innerScript(c, command, nil, c.in)
		case t.is("|"):
			j.innerScript(c, ts.argument(i), nil, input{c.out, true})
		case t.is(">") && printing && depth == 0:
			j.modify(c, roleWrite, ts.argument(i))
		case t.is(">>"):
			j.modify(c, roleAppend, ts.argument(i))
		case t.is("<") && ts.at(i+1).kind == stringToken && (ts.at(i-1).text == "getline" || ts.at(i-2).text == "getline"):
			j.load(c, ts.argument(i))
		}
	}
}

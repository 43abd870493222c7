package safety

import (
	"cmp"
	"strconv"
	"strings"
)

// cut follows one field of the lines that are known, as paths are often picked out that way.
func (j *judge) cut(c *invocation) {
	list, _ := c.value("-f --fields")
	number, toEnd := strings.CutSuffix(list.pattern, "-")
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || len(c.operands) > 0 || c.has("--complement") {
		return
	}
	delimiter, _ := c.value("-d --delimiter")
	separator := cmp.Or(delimiter.pattern, "\t")
	var picked []value
	j.each(c.in.split("\n"), func(line value) {
		fields := strings.SplitN(line.pattern, separator, n+1)
		switch {
		case n > len(fields) || strings.Contains(strings.Join(fields[:n-1], ""), hole): // which may hold separators
			line = line.with(hole)
		case toEnd:
			line = line.with(strings.Join(fields[n-1:], separator))
		default:
			line = line.with(fields[n-1])
		}
		picked = append(picked, line, literal("\n"))
	})
	c.print(concat(picked...))
}

// du prints a size and a path on each line.
func (j *judge) du(c *invocation) {
	folders := c.operands
	if len(folders) == 0 {
		folders = []value{literal(".")}
	}
	below := ""
	if c.has("-a --all") {
		below = "/" + anyDepth + anyName
	} else if !c.has("-s --summarize") {
		return
	}
	var lines []value
	for _, folder := range folders {
		lines = append(lines, folder.with(fresh+"\t"+folder.matched().pattern+below+"\n"))
	}
	c.print(concat(lines...))
}

// getent prints the user's own account, from which scripts take the home folder.
func (j *judge) getent(c *invocation) {
	if len(c.operands) == 2 && c.operands[0].pattern == "passwd" && c.operands[1].String() == j.env.User {
		c.print(literal(strings.Join([]string{j.env.User, "x", fresh, fresh, fresh, j.env.Home, hole + "\n"}, ":")))
	}
}

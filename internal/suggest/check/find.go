package check

import (
	"fmt"
	"slices"
	"strings"

	"saysh/internal/is"
	"saysh/safety"
)

const notBelow = `not include subdirectories, not search in the subdirectories, not search subdirectories, without subdirectories, without subfolders,
	no subdirectories, no subfolders, not in subfolders, not in subdirectories, not recursively, non recursively, not recursive, non recursive,
	excluding subdirectories, excluding subfolders, not recurse, not descend, not its subfolders, not its subdirectories, top level only`

const timeTests = "-mtime -atime -ctime -mmin -amin -cmin"

// A findTest is one of find's words with the word after it.
type findTest struct {
	flag, value safety.Arg
	negated     bool
}

// findTests returns the tests of each find in the line.
func (c *command) findTests() (tests []findTest) {
	for _, call := range c.Calls {
		prunes := hasArg(call, "-prune")
		for i := 0; call.Program == "find" && i+1 < len(call.Args); i++ {
			if strings.HasPrefix(call.Args[i].Text, "-") {
				tests = append(tests, findTest{call.Args[i], call.Args[i+1], prunes || i > 0 && is.OneOf(call.Args[i-1].Text, "! -not")})
			}
		}
	}
	return tests
}

func hasArg(call safety.Call, words string) bool {
	return slices.ContainsFunc(call.Args, func(arg safety.Arg) bool { return is.OneOf(arg.Text, words) })
}

// checkFind looks for the mistakes in a find that are easily made and hard to see.
func (c *command) checkFind() {
	for _, t := range c.findTests() {
		flag, value := t.flag.Text, t.value.Text
		switch inMinutes := strings.HasSuffix(flag, "min"); {
		case flag == "-size" && t.value.Known && !is.OneOf("0"+strings.TrimLeft(value, "+-0123456789"), "0 0b 0c 0w 0k 0M 0G 0T 0P"):
			c.report(Fault, "find knows no size %s", value)
		case flag == "-name" && value == ".*" && !t.negated && c.Intent.Says("including hidden, include hidden, including the hidden, hidden ones too") && !strings.Contains(c.line, " -o "):
			c.report(Fault, "selects only the hidden files")
		case c.FollowUp:
		case c.isReversed(t):
			c.report(Fault, "%s %s selects the opposite of what you asked", flag, value)
		case flag == "-type" && value == "f" && c.Intent.Says("files and directories, files and folders") && !t.negated && !strings.Contains(c.line, "-type d"):
			c.report(Fault, "leaves out the folders")
		case c.finerLimit(t) != "":
			c.Doubts = append(c.Doubts, "find rounds sizes up, so -size "+value+" selects fewer files than -size "+c.finerLimit(t))
		case !is.OneOf(flag, timeTests):
		case inMinutes && len(value) == 2 && c.Intent.Says("day, days, week, weeks") && !c.Intent.Says("minute, minutes, hour, hours"),
			!inMinutes && c.Intent.Says("minute, minutes") && !c.Intent.Says("day, days, week, weeks"):
			c.report(Fault, "%s %s is in the wrong unit of time", flag, value)
		case flag[1] != 'a' && c.Intent.Says("accessed") && !c.Intent.Says("modified, changed, created"):
			c.Doubts = append(c.Doubts, flag+" is not the time of access")
		}
	}
	for _, call := range c.Calls {
		if call.Program != "find" {
			continue
		}
		if c.Intent.Says(notBelow) && !hasArg(call, "-maxdepth -prune") {
			c.report(Fault, "goes into subfolders")
		}
		if strings.Contains(c.line, " ! -delete") {
			c.report(Fault, "! does not stop -delete from deleting")
		}
		isAction := func(arg safety.Arg) bool {
			return is.OneOf(arg.Text, "-delete -exec -execdir -print0 -printf -prune -print -ls")
		}
		or := slices.IndexFunc(call.Args, func(arg safety.Arg) bool { return is.OneOf(arg.Text, "-o -or") })
		if action := slices.IndexFunc(call.Args, isAction); or >= 0 && action > or && call.Args[action].Text != "-prune" && !hasArg(call, "(") {
			c.report(Fault, "without parentheses, %s applies only to what follows the last %s", call.Args[action].Text, call.Args[or].Text)
		}
	}
}

// isReversed reports whether a test asks for more where the request asks for less, or the other way round.
func (c *command) isReversed(t findTest) bool {
	const times = "day, days, hour, hours, minute, minutes, week, weeks, month, months, year, years"
	says := c.Intent.Says
	negative := says("not, no, never, none, except, excluding, skip, unless, without, unmodified, untouched, unchanged, unused, keep, keeping, leave, but") && !says(notBelow)
	var more, less bool
	switch {
	case t.negated:
	case t.flag.Text == "-size" && !negative:
		more = says("larger than, bigger than, greater than, exceeding") || says("more than, over, above, at least") && !says(times)
		less = says("smaller than") || says("less than, at most") && !says(times)
		if says("between") || more && says("under, below, up to") {
			return false
		}
	case is.OneOf(t.flag.Text, timeTests):
		recent := says("in the last, in the past, within the last, within the past, newer than, during the last, over the last, over the past, modified within, changed within")
		stale := says("not modified, not been modified, not changed, not been changed, not accessed, not been accessed, not touched, not been touched, not used, not been used")
		more = !negative && says("older than") || stale && recent && !says("but, and, keep, except")
		less = !negative && recent
		if !negative && says("ago") && !strings.Contains(c.line, "-size") {
			more, less = more || says("more than"), less || says("less than")
		}
	}
	return more != less && strings.HasPrefix(t.value.Text, map[bool]string{true: "-", false: "+"}[more]) && !c.boundsBothWays(t)
}

// boundsBothWays reports whether a test is one end of a range.
func (c *command) boundsBothWays(t findTest) bool {
	return slices.ContainsFunc(c.findTests(), func(other findTest) bool {
		return other.flag.Text == t.flag.Text && strings.HasPrefix(other.value.Text, "+") != strings.HasPrefix(t.value.Text, "+")
	})
}

// mendFind turns a reversed test round, spells a size as find needs it, or quotes a pattern.
func (c *command) mendFind() string {
	for _, t := range c.findTests() {
		value := t.value.Text
		unit := strings.TrimLeft(value, "+-0123456789")
		proper := map[string]string{"k": "k", "kb": "k", "m": "M", "mb": "M", "g": "G", "gb": "G"}[strings.ToLower(unit)]
		switch {
		case !t.value.InLine() || !t.value.Known:
		case c.isBarePattern(t):
			return c.with(t.value.Span, "'"+value+"'")
		case t.flag.Text == "-size" && proper != "" && proper != unit:
			return c.with(t.value.Span, strings.TrimSuffix(value, unit)+proper)
		case !c.FollowUp && c.isReversed(t) && c.Risk == safety.Low: // what deletes must never be aimed anew by us
			return c.with(t.value.Span, map[byte]string{'+': "-", '-': "+"}[value[0]]+value[1:])
		case c.finerLimit(t) != "" && unit != "k" && c.Risk == safety.Low: // under a kilobyte is little to miss
			return c.with(t.value.Span, c.finerLimit(t))
		}
	}
	return ""
}

// finerLimit returns the request's upper limit in the next unit down, if the test's own is too
// coarse. find rounds each size up, so -2G leaves out a file of 1.1 GB, and -1M all but empty ones.
func (c *command) finerLimit(t findTest) string {
	if t.flag.Text != "-size" || t.negated {
		return ""
	}
	var limit int
	var unit string
	fmt.Sscanf(t.value.Text, "-%d%s", &limit, &unit)
	finer := map[string]string{"G": "M", "M": "k", "k": "c"}[unit]
	if finer == "" || limit >= 10 || !slices.Contains(c.Intent.Numbers, limit) {
		return ""
	}
	return fmt.Sprintf("-%d%s", limit*1024, finer)
}

// isBarePattern reports whether a pattern that is meant for find is open to the shell.
func (c *command) isBarePattern(t findTest) bool {
	return is.OneOf(t.flag.Text, "-name -iname -path -ipath -wholename") && t.value.InLine() &&
		c.line[t.value.Start:t.value.End] == t.value.Text && strings.ContainsAny(t.value.Text, "*?") && !strings.Contains(t.value.Text, "$")
}

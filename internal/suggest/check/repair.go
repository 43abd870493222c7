package check

import (
	"strings"

	"saysh/internal/is"
	"saysh/internal/shell"
	"saysh/safety"
)

// Repair mends what is certain in a line, and judges the result.
func (c Checker) Repair(line string) (string, Report) {
	const maxRepairs = 8
	cmd := c.read(line)
	for range maxRepairs {
		mended := cmd.mend()
		if mended == "" {
			break
		}
		next := c.read(mended)
		if next.ParseError != nil {
			break
		}
		cmd = next
	}
	return cmd.line, cmd.check()
}

// mend returns the line with one repair made, or "".
func (c *command) mend() string {
	repairs := []func() string{c.retype, c.quoteName, c.mendFind, c.localise}
	if !c.FollowUp {
		repairs = append(repairs, c.fillPlaceholder, c.respellName, c.aimAtFolder, c.leaveHome, c.trimDictation, c.respellNumber, c.anchorLink)
	}
	for _, repair := range repairs {
		if line := repair(); line != "" && line != c.line {
			return line
		}
	}
	return ""
}

func (c *command) with(span safety.Span, source string) string {
	return c.line[:span.Start] + source + c.line[span.End:]
}

// retype replaces the dashes and quotes of printed text where the shell's own are meant.
func (c *command) retype() string {
	for at, r := range c.line {
		if !strings.ContainsRune("–‘“", r) || strings.ContainsRune(c.Intent.Text, r) || !strings.HasSuffix(c.line[:at], " ") || shell.OpenQuote(c.line[:at]) != "" {
			continue
		}
		rest := c.line[at+len(string(r)):]
		if r == '–' && rest != "" && isLetter(rest[0]) {
			return c.line[:at] + "-" + rest
		}
		for _, quotes := range [][3]string{{"‘", "’", "'"}, {"“", "”", `"`}} {
			if inner, after, closed := strings.Cut(rest, quotes[1]); closed && string(r) == quotes[0] {
				return c.line[:at] + quotes[2] + inner + quotes[2] + after
			}
		}
	}
	return ""
}

func (c *command) quoteName() string {
	for _, name := range c.Intent.Names {
		if places := c.splits(name); len(places) > 0 && places[0].InLine() {
			return shell.Replace(c.line, places[0], name.Text)
		}
	}
	return ""
}

// localise turns to this machine's own package manager, Python, or lack of sudo.
func (c *command) localise() string {
	for i, call := range c.Calls {
		if call.Remote || call.Builtin || !call.InLine() || call.Program != call.Name.Text || !c.Machine.Lacks(call.Program) {
			continue
		}
		switch {
		case is.OneOf(call.Program, "python pip") && !c.Machine.Lacks(call.Program+"3") && !c.provides(c.Calls[:i], call.Program):
			return c.with(call.Name.Span, call.Program+"3")
		case call.Program == "sudo" && len(call.Args) == 0 && c.Env.User == "root" && i+1 < len(c.Calls):
			return c.line[:call.Start] + strings.TrimLeft(c.line[call.End:], " ")
		case c.Intent.Mentions(call.Program):
			continue
		}
		span := call.Span
		if words := strings.Fields(c.line[span.Start:span.End]); len(words) == 1+len(call.Args) {
			if before := strings.TrimRight(c.line[:span.Start], " "); call.Wrapper == "sudo" && strings.HasSuffix(before, "sudo") {
				span.Start = len(before) - len("sudo")
			} else if call.Wrapper != "" {
				continue
			}
			if local := c.Machine.Localise(call.Program, words[1:]); local != nil {
				return c.with(span, strings.Join(local, " "))
			}
		}
	}
	return ""
}

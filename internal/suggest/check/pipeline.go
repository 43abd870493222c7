package check

import (
	"slices"
	"strings"

	"saysh/internal/is"
	"saysh/safety"
)

// checkPipelines looks for a stage that does not get what it needs from the one before.
func (c *command) checkPipelines() {
	for i, next := range c.Calls {
		if i == 0 || !c.feeds(c.Calls[i-1], next) {
			continue
		}
		switch from := c.Calls[i-1]; {
		case from.Program == "grep" && hasLetter(from, "q") && !strings.Contains(c.line, "-print"), from.Program == "sed" && hasLetter(from, "i"):
			c.report(Fault, "%s prints nothing for %s to read", from.Program, next.Program)
		case next.Program == "sort" && hasLetter(next, "nhg") && !hasLetter(next, "kt") && startsLinesWithText(from):
			c.report(Fault, "sort compares numbers, but the lines of %s start with none", from.Program)
		case next.Program == "sort" && from.Program == "wc" && len(from.Args) == 1 && from.Wrapper == "":
			c.report(Fault, "wc prints one total, so there is nothing to sort")
		case is.OneOf(next.Program, "grep sort uniq wc") && c.printsOneCount(from):
			c.report(Fault, "grep -c prints one number, which is of no use to %s", next.Program)
		case next.Program == "wc" && from.Program == "find" && !hasArg(from, "-exec") && c.Intent.Says("lines in, lines of") && !c.Intent.Says("how many files, number of files"):
			c.report(Fault, "counts the files, not their lines")
		case next.Program == "wc" && from.Program == "grep" && hasLetter(from, "o") && c.Intent.Says("lines") && !c.Intent.Says("times, occurrences"):
			c.report(Fault, "counts the matches, not the lines")
		case next.Program == "wc" && from.Program == "diff" && !hasLetter(from, "qy") && !strings.Contains(c.line, " --"):
			c.report(Fault, "counts diff's headings as well as the lines that differ")
		}
	}
}

// feeds reports whether one call's output is piped straight into another.
func (c *command) feeds(from, to safety.Call) bool {
	return from.InLine() && to.InLine() && from.End <= to.Start && slices.Contains([]string{"|", `\;|`, "+|"}, strings.ReplaceAll(c.line[from.End:to.Start], " ", ""))
}

// printsOneCount reports whether a call is grep -c with one pattern and one file.
func (c *command) printsOneCount(call safety.Call) bool {
	if call.Program != "grep" || call.Wrapper != "" || len(call.Args) != 3 || !hasLetter(call, "c") || hasLetter(call, "rR") {
		return false
	}
	return c.Machine.Stat(call.Args[2].Text) != nil
}

// hasLetter reports whether a call has one of some one-letter flags.
func hasLetter(call safety.Call, letters string) bool {
	return slices.ContainsFunc(call.Args, func(arg safety.Arg) bool {
		flags, ok := strings.CutPrefix(arg.Text, "-")
		return ok && !strings.HasPrefix(flags, "-") && strings.ContainsAny(flags, letters)
	})
}

// startsLinesWithText reports whether each line that a call prints starts with a path or a mode.
func startsLinesWithText(call safety.Call) bool {
	return call.Program == "ls" && hasLetter(call, "l") && !hasLetter(call, "si") ||
		call.Program == "find" && !hasArg(call, "-printf -exec -execdir -ls")
}

package check

import (
	"slices"
	"strings"

	"saysh/internal/is"
	"saysh/internal/shell"
	"saysh/safety"
)

const languages = "awk gawk perl python python3 ruby node php lua Rscript"

// checkPrograms looks for programs, subcommands and flags that this machine does not have.
func (c *command) checkPrograms() {
	for i, call := range c.Calls {
		switch {
		case call.Builtin, call.Remote, call.Program == "", call.Program != call.Name.Text, c.holdsPlaceholder(call.Program):
		case call.Wrapper != "busybox" && c.Machine.Lacks(call.Program):
			if !slices.Contains(c.Defined, call.Program) && !c.provides(c.Calls[:i], call.Program) {
				c.reportMissing(call.Program)
			}
			continue
		}
		if lacksOperands(call) {
			c.report(Fault, "%s is given nothing to work on", call.Program)
		}
		for _, word := range c.Machine.Describe(call).Words {
			if word.UnknownTo == "" {
				continue
			}
			if strings.HasPrefix(word.Text, "-") {
				c.report(Fault, "%s has no flag %s here", word.UnknownTo, word.Text)
			} else {
				c.report(Fault, "%s has no subcommand %s", word.UnknownTo, word.Text)
			}
		}
	}
}

// lacksOperands reports whether a program that needs an operand has only short flags.
func lacksOperands(call safety.Call) bool {
	const needy = "grep sed awk which stat file cp mv rm mkdir touch chmod chown diff cmp ln tr seq getent modinfo nmap ping curl wget pgrep pkill basename dirname"
	return is.OneOf(call.Program, needy) && !is.OneOf(call.Wrapper, "xargs parallel") && !hasLetter(call, "efVh") &&
		!slices.ContainsFunc(call.Args, func(arg safety.Arg) bool { return len(arg.Text) != 2 || arg.Text[0] != '-' })
}

// provides reports whether earlier calls may have installed a program, tested
// for it, or changed where programs are looked for.
func (c *command) provides(earlier []safety.Call, program string) bool {
	return strings.Contains(c.line, "PATH=") || slices.ContainsFunc(earlier, func(call safety.Call) bool {
		return is.OneOf(call.Program, "source .") || slices.ContainsFunc(call.Args, func(arg safety.Arg) bool {
			return arg.Text == "install" || arg.Text == program && is.OneOf(call.Program, "command which type hash alias apk pacman")
		})
	})
}

func (c *command) reportMissing(program string) {
	install, real := c.Machine.HowToInstall(program)
	kind := Fault
	switch {
	case real && c.Intent.Mentions(program):
		kind = Unavoidable
	case is.OneOf(program, languages):
		kind = Unwanted
	case real:
		kind = Unavailable
	}
	switch {
	case install == "", !shell.IsPlain(program):
		c.report(kind, "%s is not installed", program)
	case program == "sudo":
		c.report(kind, "sudo is not installed; become root with su instead")
	case real:
		c.report(kind, "%s is not installed; to get it: %s", program, install)
	default:
		c.report(kind, "%s is not installed; if a package has that name: %s", program, install)
	}
}

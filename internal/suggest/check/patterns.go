package check

import (
	"slices"
	"strings"

	"saysh/safety"
)

// checkPatterns looks for an expression of grep or sed that cannot do what it seems to.
func (c *command) checkPatterns() {
	for _, call := range c.Calls {
		switch {
		case call.Program == "grep" && !hasLetter(call, "PF") && slices.ContainsFunc(call.Args, spellsTab) && c.Intent.Says("tab, tabs"):
			c.report(Fault, `grep reads \t as a tab only with -P`)
		case call.Program == "sed" && slices.ContainsFunc(call.Args, replacesWithItself):
			c.report(Fault, "sed replaces a text with itself")
		}
	}
}

func spellsTab(arg safety.Arg) bool { return strings.Contains(arg.Text, `\t`) }

func replacesWithItself(arg safety.Arg) bool {
	parts := strings.Split(arg.Text, "/")
	return len(parts) == 4 && parts[0] == "s" && parts[1] == parts[2] && strings.Trim(parts[3], "g") == "" && !strings.ContainsAny(parts[1], `.*[\^$&`)
}

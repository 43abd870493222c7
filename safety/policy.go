package safety

import (
	"fmt"
	"slices"
	"strings"
)

// A Policy limits which programs a line may run, wherever they stand in it
// and however they are wrapped. The zero Policy allows everything.
type Policy struct {
	Rejected  []string // never run
	AlwaysAsk []string // never run without a question
}

// HybridShellPolicy returns the fixed policy of saysh shell.
func HybridShellPolicy() Policy {
	return Policy{
		Rejected: strings.Fields(`sudo su ssh scp curl wget nc telnet kill killall shutdown reboot
			launchctl systemctl mount diskutil fdisk dd bash sh zsh fish`),
		AlwaysAsk: []string{"rm", "rmdir"},
	}
}

// Check returns a *RefusedError if the line runs a rejected program, or hides
// which programs it runs. Otherwise ask says whether the user must be asked.
func (p Policy) Check(a Assessment) (ask bool, err error) {
	if len(p.Rejected) > 0 && a.ParseError != nil {
		return false, &RefusedError{Reason: "the command does not parse: " + a.ParseError.Error()}
	}
	for _, call := range a.Calls {
		program := strings.ToLower(call.Program) // macOS finds SUDO too
		switch {
		case slices.Contains(p.Rejected, program):
			return false, &RefusedError{Reason: fmt.Sprintf("%q is not allowed in this shell", call.Program)}
		case program == "" && len(p.Rejected) > 0:
			return false, &RefusedError{
				Reason: fmt.Sprintf("cannot tell which program %q would run", call.Name.Text),
				Hint:   "write the program's name out",
			}
		case slices.Contains(p.AlwaysAsk, program), program == "" && len(p.AlwaysAsk) > 0:
			ask = true
		}
	}
	return ask, nil
}

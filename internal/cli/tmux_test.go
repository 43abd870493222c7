package cli

import (
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"saysh/internal/tmuxtest"
	"saysh/safety/sandbox"
)

var terminals sync.Map // of each running script

// tmux drives a real terminal:
//
//	tmux start         opens it with bash, whose prompt is "[STATUS]%"
//	tmux run LINE      waits for the prompt, clears the screen and enters a line
//	tmux enter TEXT    types text and Enter
//	tmux type TEXT     types text
//	tmux press KEY...  presses keys, such as C-c
//	tmux see PATTERN   waits for the screen to match; "! tmux see TEXT" checks that text is absent
//	tmux cursor COLUMN waits for the cursor to stand in a column, counting from 0
//	tmux ends STATUS   waits for the prompt to show a status
func tmux(ts *testscript.TestScript, negated bool, args []string) {
	if args[0] == "start" {
		startTerminal(ts)
		return
	}
	stored, _ := terminals.Load(ts)
	terminal, text := stored.(*tmuxtest.Terminal), strings.Join(args[1:], " ")
	switch args[0] {
	case "run":
		ts.Check(terminal.Await(`\[\d+\]%\z`))
		ts.Check(terminal.Press("C-l"))
		ts.Check(terminal.Await(`\A\[\d+\]%\z`))
		fallthrough
	case "enter":
		ts.Check(terminal.Type(text))
		ts.Check(terminal.Press("Enter"))
		if args[0] == "run" {
			ts.Check(terminal.Await(`\A([^[]|\[\d+\]% .)`)) // anything but the bare prompt
		}
	case "type":
		ts.Check(terminal.Type(text))
	case "cursor":
		ts.Check(terminal.AwaitCursor(text))
	case "press":
		ts.Check(terminal.Press(args[1:]...))
	case "ends":
		ts.Check(terminal.Await(`\[` + text + `\]%\z`))
	case "see":
		if !negated {
			ts.Check(terminal.Await(text))
		} else if screen, err := terminal.Screen(); err != nil || strings.Contains(screen, text) {
			ts.Fatalf("the screen shows %q (%v):\n%s", text, err, screen)
		}
	default:
		ts.Fatalf("unknown verb %q", args[0])
	}
}

func startTerminal(ts *testscript.TestScript) {
	env := []string{`PS1=[$?]% `, "HISTFILE=", "LANG=C.UTF-8", "HOME=" + ts.Getenv("HOME"), "PATH=" + ts.Getenv("PATH")}
	terminal, err := tmuxtest.Start(ts.MkAbs("."), env, "bash", "--norc", "--noprofile")
	ts.Check(err)
	terminals.Store(ts, terminal)
	ts.Defer(terminal.Close)
}

// tierWorks is the condition [tier:NAME].
func tierWorks(name string) (bool, error) {
	tier, err := sandbox.ParseCeiling(name)
	return err == nil && sandbox.BestTier(tier) == tier, err
}

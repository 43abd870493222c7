package agent

import (
	"cmp"
	"path/filepath"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/files"
	"saysh/internal/run"
	"saysh/internal/shell"
	"saysh/safety"
)

func (a *Agent) enter(dir string) {
	a.cameFrom, a.dir = cmp.Or(a.dir, dir), dir
	a.change(func() { a.shownDir = dir })
}

// followCd moves the agent to where a command that succeeded left its shell,
// and reports whether it could.
func (a *Agent) followCd(p run.Proposal) bool {
	dir := destination(p.Command, p.Calls, a.dir)
	if dir == a.dir {
		return true
	}
	relative, err := a.Workspace.Locate(a.dir, dir)
	if err != nil || !isFolder(dir) {
		return false
	}
	a.enter(filepath.Join(a.Workspace.Dir, relative))
	return true
}

// destination reads a line's cd commands, leaving out those in a subshell, a
// pipeline or a branch. The gate's KeepState would learn the same by running
// them, but not in a preview, and it would let a step set the next one's PATH.
func destination(line string, calls []safety.Call, dir string) string {
	file, err := shell.Parse(line)
	if err != nil {
		return dir
	}
	for _, start := range plainCalls(file.Stmts...) {
		i := slices.IndexFunc(calls, func(c safety.Call) bool { return c.Program == "cd" && c.InLine() && c.Start == start })
		if i < 0 {
			continue
		}
		target := safety.Arg{Text: "~", Known: true}
		if args := calls[i].Args; len(args) > 0 {
			target = args[len(args)-1]
		}
		if target.Text == "~" {
			target.Text = files.Home()
		}
		if target.Known && target.Text != "-" {
			dir = files.Abs(target.Text, dir)
		}
	}
	return dir
}

// plainCalls returns where the commands start that the line's own shell is sure to run.
func plainCalls(statements ...*syntax.Stmt) (starts []int) {
	for _, statement := range statements {
		switch command := statement.Cmd.(type) {
		case *syntax.CallExpr:
			if !statement.Background && len(command.Args) > 0 {
				starts = append(starts, shell.SpanOf(command.Args[0]).Start)
			}
		case *syntax.BinaryCmd:
			switch command.Op {
			case syntax.AndStmt:
				starts = append(starts, plainCalls(command.X, command.Y)...)
			case syntax.OrStmt:
				starts = append(starts, plainCalls(command.X)...)
			}
		}
	}
	return starts
}

package repl

import (
	"context"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/run"
	"saysh/internal/shell"
	"saysh/internal/suggest"
	"saysh/safety"
)

// notFound is a shell's status for a program that it cannot find.
const notFound = 127

// command takes a typed command through the gate.
func (s *Session) command(ctx context.Context, line string) error {
	gate := *s.Gate
	gate.Recorder = s.Journal.About("", suggest.Review(line, safety.CurrentEnv()))
	outcome, err := gate.Run(ctx, run.Request{Command: line, Mode: run.Typed})
	s.status = outcome.Status
	switch oneWord := !strings.Contains(line, " "); {
	case outcome.State != run.Ran:
	case s.status == notFound && oneWord:
		s.sayf("!help lists saysh's own commands")
	case s.status == notFound && s.Hybrid:
		s.sayf("to say it in your own words, start with llm-exec")
	case onlyDefines(outcome.Command):
		s.sayf("note: that does not last here; only the folder and exported variables do")
	}
	return err
}

// onlyDefines reports whether all that a command does is to set unexported
// variables, aliases or functions, which end with its shell.
func onlyDefines(command string) bool {
	file, err := shell.Parse(command)
	return err == nil && len(file.Stmts) > 0 && !slices.ContainsFunc(file.Stmts, func(stmt *syntax.Stmt) bool {
		switch cmd := stmt.Cmd.(type) {
		case *syntax.FuncDecl:
			return false
		case *syntax.CallExpr:
			if len(cmd.Args) > 0 {
				return len(cmd.Args) == 1 || cmd.Args[0].Lit() != "alias"
			}
			_, exported := os.LookupEnv(cmd.Assigns[0].Name.Value)
			return exported
		}
		return true
	})
}

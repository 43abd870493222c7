// Package check finds what is wrong with a command, given the request and the
// machine, and repairs what is certain. It needs no model and runs nothing.
package check

import (
	"fmt"
	"slices"

	"saysh/internal/host"
	"saysh/internal/is"
	"saysh/internal/shell"
	"saysh/internal/suggest/intent"
	"saysh/safety"
)

// A Problem is one reason to think that a command will not do.
type Problem struct {
	Kind Kind
	Text string
}

// Kind says what a Problem tells about the command.
type Kind int

// The kinds of Problem, mildest first.
const (
	// Unavoidable is the request's own: it names a file or program that is not there.
	Unavoidable Kind = iota
	// Unavailable is a real program or a system file that this machine lacks.
	Unavailable
	// Fault is the command's: it would fail, or leaves out part of the request.
	Fault
	// Unwanted is a change that nobody asked for, or a language that is not installed.
	Unwanted
)

// A Checker judges answers to one request.
type Checker struct {
	Env     safety.Env
	Machine *host.Machine
	Intent  intent.Intent
	// Defined names the shell's aliases and functions, which need not be installed.
	Defined []string
	// FollowUp says that the request amends an earlier one, and so may name what it no longer wants.
	FollowUp bool
}

// A Report is what the checks found.
type Report struct {
	safety.Assessment
	Problems []Problem
	// Placeholders stand for values that the user must give. Each is a Problem too.
	Placeholders []string
	// Doubts are signs, too weak to call problems, that it is not what was asked.
	Doubts []string
}

// A command is a line under examination.
type command struct {
	Checker
	Report
	line  string
	words []shell.Word
}

func (c Checker) read(line string) *command {
	cmd := &command{Checker: c, line: line, words: shell.Words(line)}
	cmd.Assessment = safety.Assess(line, c.Env)
	cmd.Placeholders = cmd.findPlaceholders()
	return cmd
}

// Check judges a line as it stands.
func (c Checker) Check(line string) Report { return c.read(line).check() }

func (c *command) check() Report {
	for _, placeholder := range c.Placeholders {
		c.report(Fault, "%s is a placeholder", placeholder)
	}
	if c.ParseError != nil {
		c.report(Fault, "does not parse: %v", c.ParseError)
		return c.Report
	}
	c.checkPrograms()
	c.checkFiles()
	c.checkQuoting()
	c.checkFind()
	c.checkPipelines()
	c.checkPatterns()
	if !c.FollowUp {
		c.checkNames()
		c.checkNumbers()
		c.checkEffect()
		c.checkWording()
	}
	return c.Report
}

func (c *command) report(kind Kind, format string, args ...any) {
	if p := (Problem{kind, fmt.Sprintf(format, args...)}); !slices.Contains(c.Problems, p) {
		c.Problems = append(c.Problems, p)
	}
}

// runs reports whether the line calls one of some programs.
func (c *command) runs(programs string) bool {
	return slices.ContainsFunc(c.Calls, func(call safety.Call) bool { return is.OneOf(call.Program, programs) })
}

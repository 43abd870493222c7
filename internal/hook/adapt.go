package hook

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
	"saysh/internal/shell"
)

// Adapt returns a bash command as a line that means the same at the shell's
// prompt. It changes as little as it can, and hands the rest to `bash -c`; lost
// then says whether the command has a change of shell state, which will not last.
func (s Shell) Adapt(command string) (line string, lost bool) {
	a := &adapter{shell: s, line: command}
	file, err := shell.Parse(command)
	if err == nil && a.walk(file) {
		return a.result(), false
	}
	if err == nil {
		lost = slices.ContainsFunc(file.Stmts, a.changesState)
	}
	if s == Fish {
		return "bash -c " + quoteForFish(command), lost
	}
	return "bash -c " + shell.SingleQuote(command), lost
}

// An adapter collects the edits that a line needs.
type adapter struct {
	shell Shell
	line  string
	edits []edit
}

type edit struct {
	start, end int
	text       string
}

// walk reports whether the shell can run the line itself.
func (a *adapter) walk(file *syntax.File) bool {
	switch a.shell {
	case Fish:
		return a.fishStatements(file.Stmts) && !a.hasComment(file)
	case Zsh:
		return a.zsh(file) && !a.hasComment(file) && a.guardBangs(file)
	}
	return a.guardBangs(file)
}

func (a *adapter) source(node syntax.Node) string { return shell.Source(a.line, node) }

func (a *adapter) replace(node syntax.Node, text string) {
	start := shell.SpanOf(node).Start
	a.edits = append(a.edits, edit{start, start + len(a.source(node)), text})
}

func (a *adapter) result() string {
	slices.SortStableFunc(a.edits, func(x, y edit) int { return cmp.Compare(x.start, y.start) })
	var out strings.Builder
	done := 0
	for _, e := range a.edits {
		if e.start >= done { // an edit of a whole word covers those within it
			out.WriteString(a.line[done:e.start] + e.text)
			done = e.end
		}
	}
	return out.String() + a.line[done:]
}

// hasComment reports a # outside every word. At zsh's prompt that starts no comment.
func (a *adapter) hasComment(file *syntax.File) bool {
	within := 0
	for node := range syntax.Preorder(file) {
		switch node.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			within += strings.Count(a.source(node), "#")
		}
	}
	return within < strings.Count(a.line, "#")
}

// guardBangs keeps a prompt from replacing ! with an earlier command, which nobody has checked.
func (a *adapter) guardBangs(file *syntax.File) bool {
	quoted := map[syntax.Node]bool{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.DblQuoted:
			for _, part := range node.Parts {
				quoted[part] = true
				if _, nested := part.(*syntax.CmdSubst); nested && strings.Contains(a.source(part), "!") {
					return false // some versions look even into its single quotes
				}
			}
		case *syntax.Redirect:
			if node.Hdoc != nil && strings.Contains(a.source(node.Hdoc), "!") {
				return false
			}
		case *syntax.Lit:
			start, end := shell.SpanOf(node).Start, shell.SpanOf(node).End
			for at := start; at < min(end, len(a.line)-1); at++ {
				switch c, next := a.line[at], a.line[at+1]; {
				case c == '\\' && (next != '!' || !quoted[node]):
					at++
				case c == '\\', c == '!' && !quoted[node] && at > 0 && a.line[at-1] == '[':
					if a.shell == Zsh {
						return false
					}
					at++
				case c != '!', strings.IndexByte(" \t\n=", next) >= 0, next == '"' && quoted[node] && a.shell == Bash && at+2 == len(a.line):
				case quoted[node] && next == '"':
					a.edits = append(a.edits, edit{at, at + 2, `"\!`})
				case quoted[node]:
					a.edits = append(a.edits, edit{at, at + 1, `"\!"`})
				default:
					a.edits = append(a.edits, edit{at, at + 1, `\!`})
				}
			}
		}
	}
	return true
}

func (a *adapter) changesState(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op != syntax.Pipe && (a.changesState(cmd.X) || a.changesState(cmd.Y))
	case *syntax.DeclClause:
		return cmd.Variant.Value == "export"
	case *syntax.CallExpr:
		return is.OneOf(program(cmd), "cd pushd popd source . alias unset set shopt umask ulimit eval")
	}
	return false
}

// program returns the name that a call starts with, or "" if that is no plain word.
func program(call *syntax.CallExpr) string {
	if len(call.Args) == 0 {
		return ""
	}
	return call.Args[0].Lit()
}

// ownVariables are those that bash sets for itself, and that other shells lack or read otherwise.
const ownVariables = `BASH BASH_VERSION BASH_VERSINFO BASH_REMATCH BASHPID BASH_SOURCE PIPESTATUS FUNCNAME HOSTNAME HOSTTYPE EPOCHSECONDS EPOCHREALTIME SRANDOM`

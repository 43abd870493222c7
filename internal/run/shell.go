package run

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/safety"
)

// findBash prefers the system's, which PATH cannot replace. It may return "".
func findBash() string {
	for _, name := range []string{"/bin/bash", "/usr/bin/bash", "bash"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// shellFor returns the arguments, up to the command, that run it in the
// dialect in which it was judged.
func shellFor(command, bash string) ([]string, error) {
	if bash != "" {
		// Over ssh, even `bash -c` would read ~/.bashrc.
		return []string{bash, "--norc", "-c", "--"}, nil
	}
	if !meansTheSameInPOSIX(command) {
		return nil, &safety.RefusedError{
			Reason: "bash is not installed, and sh would not read this command in the same way",
			Hint:   "install bash, or write the command in POSIX syntax",
		}
	}
	return []string{"/bin/sh", "-c", "--"}, nil
}

// meansTheSameInPOSIX compares the two parses, as much that is bash's own also
// parses in sh: there, `[[ a > b ]]` overwrites b.
func meansTheSameInPOSIX(command string) bool {
	inBash, ok := shapeOf(command, syntax.LangBash)
	inPOSIX, alsoOK := shapeOf(command, syntax.LangPOSIX)
	return ok && alsoOK && slices.Equal(inBash, inPOSIX)
}

// shapeOf lists the statements, redirections and expansions of a command, with their places.
func shapeOf(command string, dialect syntax.LangVariant) (shape []string, ok bool) {
	file, err := syntax.NewParser(syntax.Variant(dialect)).Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, false
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Word:
			if word := *node; syntax.SplitBraces(&word) && slices.ContainsFunc(word.Parts, isBraces) {
				return nil, false
			}
		case *syntax.Lit, *syntax.Assign, *syntax.CallExpr, *syntax.DeclClause: // export is a plain call in sh
		default:
			shape = append(shape, fmt.Sprintf("%T %v %v", node, node.Pos(), node.End()))
		}
	}
	return shape, true
}

func isBraces(part syntax.WordPart) bool {
	_, ok := part.(*syntax.BraceExp)
	return ok
}

// steersShell reports whether a variable could make a command do something
// other than what was judged.
func steersShell(name string) bool {
	switch name {
	case "BASH_ENV", "SHELLOPTS", "BASHOPTS", "BASH_COMPAT", "CDPATH", "GLOBIGNORE", "POSIXLY_CORRECT":
		return true
	}
	return strings.HasPrefix(name, "BASH_FUNC_")
}

// commandEnv is our environment without the variables that steer a shell.
func commandEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return steersShell(name)
	})
}

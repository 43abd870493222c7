package hook

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
)

// fishStatements reports whether statements are of the few kinds that fish
// shares with bash, and respells their words. Anything not named here is bash's.
func (a *adapter) fishStatements(stmts []*syntax.Stmt) bool {
	for _, stmt := range stmts {
		if !a.fishStatement(stmt) {
			return false
		}
	}
	return true
}

func (a *adapter) fishStatement(stmt *syntax.Stmt) bool {
	for _, r := range stmt.Redirs {
		if !is.OneOf(r.Op.String(), "> >> < >& &> &>>") || r.Op == syntax.DplOut && !is.OneOf(r.Word.Lit(), "1 2") ||
			r.Pos() == stmt.Pos() || !a.fishWord(r.Word, false) {
			return false
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op != syntax.PipeAll && (!stmt.Background || cmd.Op == syntax.Pipe) && a.fishStatement(cmd.X) && a.fishStatement(cmd.Y)
	case *syntax.DeclClause: // fish has an export, for those who come from bash
		for _, assign := range cmd.Args {
			if !a.fishAssignment(assign) {
				return false
			}
		}
		return cmd.Variant.Value == "export"
	case *syntax.CallExpr:
		return a.fishCall(cmd)
	}
	return false
}

func (a *adapter) fishAssignment(assign *syntax.Assign) bool {
	if assign.Name == nil || assign.Append || assign.Index != nil || assign.Array != nil {
		return false
	}
	if assign.Value == nil {
		return true
	}
	// fish expands ~ only at the start of a word.
	for _, part := range assign.Value.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			start := int(lit.Pos().Offset())
			for i := range len(a.source(lit)) {
				if at := start + i; a.line[at] == '~' && strings.IndexByte("=:", a.line[at-1]) >= 0 {
					if at+1 < len(a.line) && strings.IndexByte("/: ", a.line[at+1]) < 0 {
						return false
					}
					a.edits = append(a.edits, edit{at, at + 1, "$HOME"})
				}
			}
		}
	}
	return !strings.ContainsAny(assign.Value.Lit(), "*{") && a.fishWord(assign.Value, true)
}

// unlikeInFish are the builtins and keywords that only one of the shells has, or that differ.
const unlikeInFish = `read set shopt eval exec trap let mapfile readarray compgen complete bind help hash getopts shift return builtin
	enable caller unalias and or not begin end switch count string math status contains random path`

func (a *adapter) fishCall(call *syntax.CallExpr) bool {
	name := program(call)
	for _, assign := range call.Assigns {
		if !a.fishAssignment(assign) {
			return false
		}
	}
	switch {
	case len(call.Args) == 0 && len(call.Assigns) == 1 && a.source(call) == a.line && call.Assigns[0].Value != nil:
		variable := call.Assigns[0].Name.Value
		a.edits = append(a.edits, edit{0, len(variable) + 1, "set " + variable + " "})
		return true
	case name == "", is.OneOf(name, unlikeInFish):
		return false
	case name == "unset":
		a.replace(call.Args[0], "set -e")
	case name == "source" || name == ".":
		// Python's environments come with a twin for fish. No other script can be read.
		if len(call.Args) != 2 || !strings.HasSuffix(strings.TrimRight(a.source(call.Args[1]), `'"`), "bin/activate") {
			return false
		}
		a.replace(call.Args[0], "source")
		end := int(call.End().Offset())
		a.edits = append(a.edits, edit{end, end, ".fish"})
	}
	for _, arg := range call.Args[1:] {
		switch text := a.source(arg); {
		case is.OneOf(name, "[ test") && is.OneOf(text, `== \< \> -v`), is.OneOf(name, "printf unset") && strings.HasPrefix(text, "-"),
			name == "printf" && (strings.Contains(text, "%q") || strings.Contains(text, "%(")):
			return false
		case meansNoFile(arg.Lit()):
			a.replace(arg, quoteForFish(text))
		case name == "[" && text == "]":
		case !a.fishWord(arg, is.OneOf(name, "cd pushd")):
			return false
		}
	}
	return true
}

// fishWord respells a word. If it is whole, bash would not split it either.
func (a *adapter) fishWord(word *syntax.Word, whole bool) bool {
	for _, part := range word.Parts {
		ok := true
		switch part := part.(type) {
		case *syntax.Lit:
			ok = sameBareInFish(part.Value)
		case *syntax.SglQuoted:
			text := a.source(part)
			if ok = !part.Dollar; ok && (strings.Contains(text, `\\`) || strings.HasSuffix(text, `\'`)) {
				a.replace(part, quoteForFish(text[1:len(text)-1]))
			}
		case *syntax.DblQuoted:
			ok = !part.Dollar
			for _, inner := range part.Parts {
				if lit, isLit := inner.(*syntax.Lit); isLit {
					text := strings.NewReplacer(`\\`, "", `\$`, "").Replace(lit.Value)
					ok = ok && !strings.ContainsAny(text, "$`")
				} else {
					ok = ok && a.fishExpansion(inner, true, false)
				}
			}
		default:
			ok = a.fishExpansion(part, whole, whole)
		}
		if !ok {
			return false
		}
	}
	return true
}

// fishExpansion respells a variable or a substitution, and puts it in quotes if it must be.
func (a *adapter) fishExpansion(part syntax.WordPart, whole, quote bool) bool {
	start, end := int(part.Pos().Offset()), int(part.End().Offset())
	switch part := part.(type) {
	case *syntax.ParamExp:
		if part.Param == nil {
			return false
		}
		name := part.Param.Value
		if !syntax.ValidName(name) || is.OneOf(name, ownVariables+" RANDOM SECONDS UID PPID OSTYPE OLDPWD LINENO _") ||
			!part.Short && a.source(part) != "${"+name+"}" {
			return false
		}
		text := "$" + name
		switch joined := end < len(a.line) && (a.line[end] == '[' || a.line[end] > '~' || syntax.ValidName("_"+a.line[end:end+1])); {
		case quote || !whole && (joined || strings.HasSuffix(name, "PATH")): // to fish, PATH is a list
			text = `"` + text + `"`
		case joined:
			text += `""`
		}
		a.replace(part, text)
		return true
	case *syntax.CmdSubst:
		if quote {
			a.edits = append(a.edits, edit{start, start, `"`}, edit{end, end, `"`})
		}
		return whole && !part.Backquotes && a.fishStatements(part.Stmts) // fish splits at newlines only
	}
	return false
}

// sameBareInFish reports whether unquoted text means the same in both shells.
func sameBareInFish(text string) bool {
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			if at++; at == len(text) || strings.IndexByte(` ;()*?$&|<>'"\#~{}[]`, text[at]) < 0 {
				return false
			}
		case strings.HasPrefix(text[at:], "{}"):
			at++
		case strings.IndexByte("?[]{}$", c) >= 0, strings.HasPrefix(text[at:], "**"):
			return false
		}
	}
	return text != "%self"
}

func quoteForFish(text string) string {
	if !strings.ContainsAny(text, `"$\`) && strings.Contains(text, "'") {
		return `"` + text + `"`
	}
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

package hook

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
)

// zsh reports whether zsh reads a line as bash does, once some words are quoted.
func (a *adapter) zsh(file *syntax.File) bool {
	assigned := map[string]bool{} // zsh would not split their values
	for node := range syntax.Preorder(file) {
		ok := true
		switch node := node.(type) {
		case *syntax.ArrayExpr, *syntax.ExtGlob, *syntax.CoprocClause:
			ok = false
		case *syntax.Assign:
			if node.Name != nil {
				ok = node.Index == nil && !isSpecialInZsh(node.Name.Value)
				assigned[node.Name.Value] = node.Value != nil && strings.ContainsAny(a.source(node.Value), " *?$`")
			}
		case *syntax.WordIter:
			ok = !isSpecialInZsh(node.Name.Value) && expandAlike(node.Items, assigned)
		case *syntax.ParamExp:
			ok = a.zshParameter(node)
		case *syntax.BinaryTest:
			ok = node.Op != syntax.TsReMatch
		case *syntax.BinaryCmd: // zsh sends output to the file and the pipe both
			for _, r := range node.X.Redirs {
				ok = ok && (node.Op != syntax.Pipe || r.Op != syntax.RdrOut && r.Op != syntax.AppOut || r.N != nil && r.N.Value != "1")
			}
		case *syntax.CallExpr:
			ok = a.zshCall(node) && expandAlike(node.Args, assigned)
		}
		if !ok {
			return false
		}
	}
	return true
}

// expandAlike reports whether no word has a bare ** or a bare variable that bash would split.
func expandAlike(words []*syntax.Word, splitting map[string]bool) bool {
	for _, word := range words {
		for _, part := range word.Parts {
			if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil && splitting[p.Param.Value] {
				return false
			}
			if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, "**") {
				return false
			}
		}
	}
	return true
}

func isSpecialInZsh(name string) bool {
	return is.OneOf(name, "path status argv cdpath fpath manpath prompt options commands functions aliases history watch signals")
}

func (a *adapter) zshParameter(p *syntax.ParamExp) bool {
	if p.Param == nil || p.Excl || p.Index != nil || p.Slice != nil || is.OneOf(p.Param.Value, ownVariables) {
		return false
	}
	if p.Exp != nil && p.Exp.Op >= syntax.UpperFirst {
		return false
	}
	// zsh would read $f[1] as an element, and $host:tmp as a modifier.
	after := a.line[min(int(p.End().Offset()), len(a.line)):] + "  "
	if p.Short && (after[0] == '[' || after[0] == ':' && syntax.ValidName(after[1:2])) {
		a.replace(p, "${"+p.Param.Value+"}")
	}
	return true
}

func (a *adapter) zshCall(call *syntax.CallExpr) bool {
	name := program(call)
	if is.OneOf(name, "shopt mapfile readarray compgen complete bind help caller enable") {
		return false
	}
	for i, arg := range call.Args {
		text := a.source(arg)
		switch {
		case name == "read" && (isSpecialInZsh(text) || strings.HasPrefix(text, "-") && strings.ContainsAny(text, "apnNe")),
			name == "type" && text == "-t", name == "history" && text == "-c",
			name == "echo" && strings.Contains(text, `\`) && call.Args[1].Lit() != "-e":
			return false
		case i > 0 && meansNoFile(arg.Lit()):
			a.replace(arg, "'"+text+"'")
		}
	}
	return true
}

// meansNoFile recognises a bare word that bash passes on because it matches no
// file, and that zsh or fish would refuse for the same reason.
func meansNoFile(word string) bool {
	if word == "" || strings.ContainsAny(word, `\{!`) || word[0] == '~' {
		return false
	}
	name, _, _ := strings.Cut(word, "[")
	return len(word) > 1 && word[0] == '=' || strings.ContainsAny(word, "^#") && !strings.ContainsAny(word, "*?[") ||
		strings.ContainsAny(word, "*?[") && (word[0] == '-' || strings.ContainsAny(word, ":=")) ||
		strings.HasSuffix(word, "]") && !strings.ContainsAny(name, "*?/") && len(word)-len(name) > 4 && !strings.ContainsAny(word[len(name):], "-0123456789")
}

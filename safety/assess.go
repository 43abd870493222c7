package safety

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Assess works out what a bash command line would do in env. It runs nothing.
func Assess(command string, env Env) Assessment {
	env = env.withDefaults()
	a := Assessment{Reasons: []string{}, FilesOnly: true}
	note := func(risk Risk, reason string) {
		a.Risk = max(a.Risk, risk)
		a.Reasons = append(a.Reasons, reason)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return Assessment{Risk: High, Reasons: []string{"does not parse"}, Unjudged: true, ParseError: err}
	}
	arg := func(w *syntax.Word) Arg {
		span := Span{int(w.Pos().Offset()), int(w.End().Offset())}
		text := command[span.Start:span.End]
		return Arg{strings.Trim(text, `"'\`), !strings.ContainsAny(text, "$`"), span}
	}
	in := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	for node := range syntax.Preorder(file) {
		if r, ok := node.(*syntax.Redirect); ok && (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && r.Word.Lit() != "/dev/null" {
			name := absolute(arg(r.Word).Text, env)
			a.Writes = append(a.Writes, Path{Name: name})
			note(Medium, "writes "+name)
		}
		expr, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		for words := expr.Args; len(words) > 0; {
			name := arg(words[0])
			call := Call{Program: path.Base(name.Text), Name: name, Span: name.Span}
			if words = words[1:]; call.Program != "sudo" {
				for _, w := range words {
					call.Args = append(call.Args, arg(w))
					call.End = int(w.End().Offset())
				}
				words = nil
			}
			a.Calls = append(a.Calls, call)
			var paths []Path
			for _, operand := range call.Args {
				if !strings.HasPrefix(operand.Text, "-") {
					paths = append(paths, Path{Name: absolute(operand.Text, env), Glob: hasGlob(operand.Text), Recursive: call.Program == "rm"})
				}
			}
			switch p := call.Program; {
			case p == "sudo":
				a.NeedsRoot, a.FilesOnly = true, false
				note(High, "runs as root")
			case p == "cd":
				a.ShellStateOnly = len(a.Calls) == 1
			case in("echo printf true false pwd sleep exit", p):
			case in("ls cat grep wc head tail du df", p):
				a.Reads = append(a.Reads, paths...)
			case in("mkdir touch", p):
				a.Writes = append(a.Writes, paths...)
				note(Medium, "creates files")
			case p == "rm":
				a.Writes = append(a.Writes, paths...)
				for _, target := range paths {
					if within(env.Home, strings.TrimSuffix(target.pattern(), "*")) || target.Name == "/" {
						note(Danger, "recursive delete of "+target.Name)
					} else {
						note(High, "deletes "+target.Name)
					}
				}
			default:
				a.Unjudged, a.FilesOnly = true, false
				note(High, "runs "+p+", whose effects are not known")
			}
		}
	}
	return a
}

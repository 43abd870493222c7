package safety

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// statements judges a list of commands and returns what they print.
func (j *judge) statements(list []*syntax.Stmt, in input) value {
	outputs := make([]value, len(list))
	for i, stmt := range list {
		before := j.dir
		outputs[i] = j.statement(stmt, in)
		if _, plain := stmt.Cmd.(*syntax.CallExpr); plain && j.dir != before && !j.repeating && j.isMissing(j.dir) {
			// After "cd nowhere;" bash carries on where it was.
			j.subshell(func() {
				j.dir = before
				j.again(func() { j.statements(list[i+1:], in) })
			})
		}
	}
	return concat(outputs...)
}

func (j *judge) statement(stmt *syntax.Stmt, in input) (out value) {
	if stmt == nil || !j.spend(1) {
		return value{}
	}
	if stmt.Background {
		j.fork(func() { out = j.redirected(stmt, in) })
	} else {
		out = j.redirected(stmt, in)
	}
	j.spend(len(out.pattern) / 32)
	return out
}

func (j *judge) fork(f func()) {
	j.subshell(func() {
		j.forked = true
		f()
	})
}

func (j *judge) command(cmd syntax.Command, in input) (out value) {
	branch := func(list []*syntax.Stmt) {
		j.maybe(func() { out = concat(out, j.statements(list, in)) })
		out.unknown = true
	}
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		out = j.simpleCommand(cmd, in)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			j.fork(func() { out = j.statement(cmd.X, in) })
			j.fork(func() { out = j.statement(cmd.Y, input{out, true}) })
		} else {
			out = j.statement(cmd.X, in)
			branch([]*syntax.Stmt{cmd.Y})
		}
	case *syntax.Block:
		out = j.statements(cmd.Stmts, in)
	case *syntax.Subshell:
		j.subshell(func() { out = j.statements(cmd.Stmts, in) })
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			branch(cmd.Cond)
			branch(cmd.Then)
		}
	case *syntax.CaseClause:
		j.word(cmd.Word, in)
		for _, item := range cmd.Items {
			j.words(item.Patterns, in)
			branch(item.Stmts)
		}
	case *syntax.WhileClause:
		j.each(in.split("\n"), func(line value) {
			in.value = line
			branch(slices.Concat(cmd.Cond, cmd.Do))
		})
	case *syntax.ForClause:
		j.loop(cmd.Loop, in, func() { branch(cmd.Do) })
	case *syntax.FuncDecl:
		j.define(cmd, in)
	case *syntax.DeclClause:
		j.declare(cmd, in)
	case *syntax.TimeClause:
		j.listKeyword("time", cmd.Time, nil)
		j.wrapped("time", func() { out = j.statement(cmd.Stmt, in) })
	case *syntax.CoprocClause:
		j.fork(func() { j.statement(cmd.Stmt, in) })
	case *syntax.TestClause:
		j.expression(cmd, in, false)
	case *syntax.ArithmCmd, *syntax.LetClause:
		j.expression(cmd, in, true)
	default:
		j.giveUp("uses syntax that cannot be checked")
	}
	return out
}

func (j *judge) loop(header syntax.Loop, in input, body func()) {
	over, ok := header.(*syntax.WordIter)
	if !ok {
		j.expression(header, in, true)
		body()
		return
	}
	items := j.params
	if over.InPos.IsValid() {
		items = j.words(over.Items, in)
	}
	j.each(items, func(item value) {
		if hasGlob(item.pattern) {
			j.assumed[j.target(item).pattern] = true
		}
		j.set(over.Name.Value, item.matched())
		body()
	})
}

// expression judges the words in a test or in arithmetic, which may set any variable that it names.
func (j *judge) expression(expr syntax.Node, in input, arithmetic bool) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		word, ok := node.(*syntax.Word)
		if !ok {
			return true
		}
		if name, _, _ := strings.Cut(j.word(word, in).pattern, "="); arithmetic && syntax.ValidName(name) {
			j.set(name, unknownValue(""))
		}
		return false
	})
}

// define judges a function as if it were called, since defining it serves nothing else.
func (j *judge) define(decl *syntax.FuncDecl, in input) {
	if decl.Name == nil {
		j.giveUp("defines a function with no name")
		return
	}
	if j.funcs == nil {
		j.funcs = map[string]*syntax.Stmt{}
	}
	j.funcs[decl.Name.Value] = decl.Body
	j.changeShell()
	ran := j.runsProgram
	j.subshell(func() {
		j.forked = false
		j.callFunction(decl.Name.Value, slices.Repeat([]value{unknownValue("")}, 9), in)
	})
	j.runsProgram = ran
}

func (j *judge) callFunction(name string, args []value, in input) (out value) {
	body := j.funcs[name]
	if slices.Contains(j.functions, body) {
		if j.forked {
			j.acts(Danger, "starts copies of %s without end (a fork bomb)", brief(name))
		} else {
			j.unjudged("has a function %s that calls itself", brief(name))
		}
		return unknownValue("")
	}
	params := j.params
	j.params, j.functions = args, append(j.functions, body)
	j.nested(func() { out = j.statement(body, in) })
	j.params, j.functions = params, j.functions[:len(j.functions)-1]
	return out
}

// declare judges export, local, declare and their like.
func (j *judge) declare(decl *syntax.DeclClause, in input) {
	export := decl.Variant.Value == "export"
	var args []value
	for _, a := range decl.Args {
		if a.Name == nil {
			v := j.word(a.Value, in)
			export = export || strings.HasPrefix(v.pattern, "-") && strings.Contains(v.pattern, "x")
			args = append(args, v)
			continue
		}
		v := literal(a.Name.Value)
		if assigned := j.assignment(a, export, in); !a.Naked {
			v = concat(v, literal("="), assigned)
		}
		v.span = j.span(a)
		args = append(args, v)
	}
	if slices.ContainsFunc(args, func(v value) bool { return !strings.HasPrefix(v.pattern, "-") }) {
		j.changeShell()
	}
	j.listKeyword(decl.Variant.Value, decl.Pos(), args)
}

func (j *judge) assignment(a *syntax.Assign, export bool, in input) value {
	var values []value
	if a.Index != nil {
		j.expression(a.Index, in, true)
	}
	if a.Naked || a.Append || a.Index != nil {
		values = slices.Clone(j.lookup(a.Name.Value))
	}
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				j.expression(element.Index, in, true)
			}
			if element.Value != nil {
				values = append(values, j.fields(element.Value, in)...)
			}
		}
	case a.Index != nil:
		values = append(values, j.word(a.Value, in))
	case !a.Naked:
		values = []value{concat(append(values, j.word(a.Value, in))...)}
	}
	j.spend(len(values))
	j.assign(a.Name.Value, export, values...)
	return join(values, " ")
}

// script judges text that a shell runs as code, in the present scope.
func (j *judge) script(code value, in input) value {
	out := unknownValue("")
	if code.downloaded {
		j.acts(Danger, "runs code downloaded from the network")
	}
	if code.opaque() {
		j.unjudged("runs code that is only known when the line runs")
	}
	source := code.String()
	file, err := parse(source)
	if err != nil {
		j.giveUp("runs code that does not parse: " + brief(code.text))
		return out
	}
	outer := j.scope
	j.source, j.reparsed = source, true
	if j.spend(len(source) / 8) {
		j.nested(func() { out = j.statements(file.Stmts, in) })
	}
	j.source, j.reparsed = outer.source, outer.reparsed
	return out
}

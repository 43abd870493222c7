package safety

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
)

// linkCost is the work of one | or &&. It is high to keep the stack short.
const linkCost = 50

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
		if !j.spend(linkCost) {
			break
		}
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
		if j.spawnsForever(cmd) {
			j.acts(Danger, "starts processes without end (a fork bomb)")
		}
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

// spawnsForever reports whether a loop has no end, and nothing in it but jobs that it does not wait for.
func (j *judge) spawnsForever(loop *syntax.WhileClause) bool {
	endless := len(loop.Cond) == 1 && loop.Cond[0].Cmd != nil && is.OneOf(j.sourceOf(loop.Cond[0].Cmd), ": true") && !loop.Until
	return endless && !slices.ContainsFunc(loop.Do, func(stmt *syntax.Stmt) bool { return !stmt.Background })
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
		v := j.word(word, in)
		if name, _, _ := strings.Cut(v.pattern, "="); arithmetic && syntax.ValidName(name) {
			j.set(name, unknownValue(""))
		} else if !arithmetic {
			j.tested(v)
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

// script judges text that a shell runs as code, in the present scope.
func (j *judge) script(code value, in input) value {
	out := unknownValue("")
	if code.downloaded {
		j.acts(Danger, downloadedCode)
	}
	if code.opaque() {
		j.unjudged(unknownCode)
	}
	source := code.String()
	list, err := parse(source)
	if err != nil {
		j.giveUp("runs code that does not parse: " + brief(code.text))
	}
	outer := j.scope
	j.source, j.reparsed = source, true
	if j.spend(len(source) / 8) {
		j.nested(func() { out = j.statements(list, in) })
	}
	j.source, j.reparsed = outer.source, outer.reparsed
	return out
}

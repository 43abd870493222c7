package safety

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A scope is the state of one shell process.
type scope struct {
	dir    string // the working folder, as a pattern
	vars   map[string]variable
	funcs  map[string]*syntax.Stmt
	params []value // $1 and on

	source   string // the text that positions refer to
	reparsed bool   // source is not the line itself
	wrapper  string
	place    place
	asRoot   bool
	nounset  bool   // set -u
	steered  string // a variable was set that makes programs load other code

	child       bool // changes to this scope do not reach the user's shell
	substituted bool // its output is part of a word
	forked      bool // it runs beside its parent
}

type place int

const (
	onThisMachine place = iota
	onOtherMachine
	inContainer
)

type variable struct {
	values   []value // several for an array, none once unset
	exported bool
}

// subshell runs f in a copy of the scope.
func (j *judge) subshell(f func()) {
	parent := j.scope
	if !j.spend(len(j.vars) + len(j.funcs)) {
		return
	}
	j.vars, j.funcs, j.child = maps.Clone(j.vars), maps.Clone(j.funcs), true
	f()
	j.scope = parent
}

// newShell makes the scope that of a shell just started, which sees only what was exported.
func (j *judge) newShell(params []value) {
	maps.DeleteFunc(j.vars, func(_ string, v variable) bool { return !v.exported })
	j.funcs, j.params, j.nounset = nil, params, false
}

// maybe runs f, which bash may skip, and so doubts the variables that it sets.
func (j *judge) maybe(f func()) {
	if !j.spend(len(j.vars)) {
		return
	}
	before := maps.Clone(j.vars)
	f()
	for name, v := range j.vars {
		if old := before[name]; !slices.Equal(old.values, v.values) {
			v.values = slices.Clone(v.values)
			for i := range v.values {
				v.values[i].unknown = true
			}
			j.vars[name] = v
		}
	}
}

// changeShell records a change to the shell's own state.
func (j *judge) changeShell() { j.changesShell = j.changesShell || !j.child }

func (j *judge) span(node syntax.Node) Span {
	if j.reparsed {
		return Span{}
	}
	return j.offsets(node)
}

func (j *judge) offsets(node syntax.Node) Span {
	end := min(int(node.End().Offset()), len(j.source))
	return Span{Start: min(int(node.Pos().Offset()), end), End: end}
}

func (j *judge) sourceOf(node syntax.Node) string {
	s := j.offsets(node)
	return showMarks(j.source[s.Start:s.End])
}

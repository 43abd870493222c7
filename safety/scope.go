package safety

import (
	"maps"
	"slices"
	"strings"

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
	j.funcs, j.params = nil, params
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

// lookup returns a variable's values, or none if it is not set.
func (j *judge) lookup(name string) []value {
	if v, ok := j.vars[name]; ok {
		return v.values
	}
	switch {
	case name == "@", name == "*":
		return j.params
	case len(name) == 1 && name >= "1" && name <= "9":
		if n := int(name[0] - '0'); n <= len(j.params) {
			return j.params[n-1 : n]
		}
		return nil
	case name == "HOME":
		return []value{literal(j.env.Home)}
	case name == "USER", name == "LOGNAME":
		return []value{literal(j.env.User)}
	case name == "PWD":
		return []value{value{}.with(j.dir)}
	case oneOf(name, "$ RANDOM SRANDOM BASHPID EPOCHSECONDS EPOCHREALTIME"):
		return []value{value{}.with(fresh)}
	}
	if text, ok := j.env.Vars[name]; ok && j.place == onThisMachine {
		return []value{literal(text)}
	}
	if j.place != onThisMachine || strings.HasPrefix(name, "BASH") ||
		oneOf(name, "0 # ? ! - _ UID EUID PPID HOSTNAME OSTYPE SECONDS LINENO PATH SHELL OLDPWD PIPESTATUS") {
		return []value{unknownValue("")}
	}
	return nil
}

func (j *judge) set(name string, values ...value) {
	_, inherited := j.env.Vars[name]
	j.vars[name] = variable{values, inherited || j.vars[name].exported}
}

// assign sets a variable as the line asks, and judges those that name code to run.
func (j *judge) assign(name string, export bool, values ...value) {
	v := join(values, " ")
	switch {
	case name == "PATH":
		if old := join(j.lookup("PATH"), "").pattern; !strings.HasPrefix(v.pattern, old) && !allTrusted(v.String()) {
			j.steered = name
		}
	case oneOf(name, "PAGER MANPAGER GIT_PAGER SYSTEMD_PAGER") && oneOf(v.pattern, "cat less more"), v.pattern == "":
	case strings.HasPrefix(name, "GIT_CONFIG"), strings.HasPrefix(name, "DYLD_"), oneOf(name, steeringVariables):
		j.steered = name
	}
	j.set(name, values...)
	if export {
		j.vars[name] = variable{values, true}
	}
}

// steeringVariables make an otherwise harmless program load or run something else.
const steeringVariables = `LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH BASH_ENV PS4 PAGER MANPAGER MANOPT GIT_PAGER
	SYSTEMD_PAGER LESSOPEN LESSCLOSE GIT_EXTERNAL_DIFF GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_EXEC_PATH SSH_ASKPASS
	PERL5OPT PERL5LIB PYTHONPATH PYTHONHOME RUBYOPT NODE_OPTIONS TAR_OPTIONS RSYNC_RSH RIPGREP_CONFIG_PATH`

// programFolders hold the programs that the table describes. One found elsewhere only shares a name.
const programFolders = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /opt/homebrew/bin /snap/bin"

func allTrusted(searchPath string) bool {
	return !slices.ContainsFunc(strings.Split(searchPath, ":"), func(dir string) bool { return !oneOf(dir, programFolders) })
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
	return Span{min(int(node.Pos().Offset()), end), end}
}

func (j *judge) sourceOf(node syntax.Node) string {
	s := j.offsets(node)
	return showMarks(j.source[s.Start:s.End])
}

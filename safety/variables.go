package safety

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
)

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
		return []value{fromPattern(j.dir)}
	case is.OneOf(name, "$ RANDOM SRANDOM BASHPID EPOCHSECONDS EPOCHREALTIME"):
		return []value{fromPattern(fresh)}
	}
	if text, ok := j.env.Vars[name]; ok && j.place == onThisMachine {
		return []value{literal(text)}
	}
	if j.place != onThisMachine || j.nounset || strings.HasPrefix(name, "BASH") ||
		is.OneOf(name, "0 # ? ! - _ UID EUID PPID HOSTNAME OSTYPE SECONDS LINENO PATH SHELL OLDPWD PIPESTATUS") {
		return []value{unknownValue("")}
	}
	return nil
}

// valueOf returns a variable as one value, which is empty if it is not set.
func (j *judge) valueOf(name string) value { return join(j.lookup(name), "") }

func (j *judge) set(name string, values ...value) {
	_, inherited := j.env.Vars[name]
	j.vars[name] = variable{values, inherited || j.vars[name].exported}
}

// tested notes that the line checks a variable which is not set, and so is taken to use it only if it is.
func (j *judge) tested(v value) {
	if v.unset != "" && v.pattern == "" {
		j.set(v.unset, unknownValue(""))
	}
}

// assign sets a variable as the line asks, and judges those that name code to run.
func (j *judge) assign(name string, export bool, values ...value) {
	v := join(values, " ")
	switch {
	case name == "PATH":
		if old := j.valueOf("PATH").pattern; !strings.HasPrefix(v.pattern, old) && !allTrusted(v.String()) {
			j.steered = name
		}
	case is.OneOf(name, "PAGER MANPAGER GIT_PAGER SYSTEMD_PAGER") && is.OneOf(v.pattern, "cat less more"), v.pattern == "":
	case strings.HasPrefix(name, "GIT_CONFIG"), strings.HasPrefix(name, "DYLD_"), is.OneOf(name, steeringVariables):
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
	return !slices.ContainsFunc(strings.Split(searchPath, ":"), func(dir string) bool { return !is.OneOf(dir, programFolders) })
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

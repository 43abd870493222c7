package safety

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirected judges a command with its redirections, and returns what is left of its output.
func (j *judge) redirected(stmt *syntax.Stmt, in input) value {
	type output struct {
		target
		role   role
		stdout bool
	}
	var outputs []output
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			in = input{j.hereDocument(r, in), true}
			continue
		case syntax.WordHdoc:
			in = input{concat(j.word(r.Word, in), literal("\n")), true}
			continue
		}
		for _, name := range j.fields(r.Word, in) {
			if (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && strings.Trim(name.pattern, "0123456789-") == "" {
				continue
			}
			t, stdout := j.target(name), r.N == nil || r.N.Value == "1"
			switch r.Op {
			case syntax.RdrIn, syntax.DplIn:
				in = input{j.read(t, false), true}
			case syntax.AppOut, syntax.AppAll:
				outputs = append(outputs, output{t, roleAppend, stdout})
			default:
				outputs = append(outputs, output{t, roleWrite, stdout})
			}
			if t.isSocket() {
				j.found.Network, in.downloaded = true, true
			}
		}
	}
	// Outputs are judged last, when it is known what goes into them and which files the command needs.
	out := j.command(stmt.Cmd, in)
	for _, o := range outputs {
		j.change(o.role, o.target, false)
		if o.stdout {
			j.store(o.target, out)
			if !o.isStream() {
				out = value{}
			}
		}
	}
	return out
}

func (j *judge) hereDocument(r *syntax.Redirect, in input) value {
	if r.Hdoc == nil {
		return value{}
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return literal(r.Hdoc.Lit())
	}
	return j.word(&syntax.Word{Parts: []syntax.WordPart{&syntax.DblQuoted{Parts: r.Hdoc.Parts}}}, in)
}

// store remembers what the line puts in a file, for the commands that use it later.
func (j *judge) store(t target, content value) {
	if t.isSocket() {
		j.sends(content.taint)
	} else if !t.isStream() {
		if old, ok := j.written[t.pattern]; ok {
			content = concat(old, content)
		}
		j.written[t.pattern] = content
	}
}

// sends judges text that goes to another machine.
func (j *judge) sends(t taint) {
	if t.secret != "" {
		j.acts(Danger, "sends %s to another machine", t.secret)
	}
}

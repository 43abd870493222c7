package safety

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	blanks    = " \t\n"
	maxBraces = 64 // in one word
)

func (j *judge) words(words []*syntax.Word, in input) (values []value) {
	for _, word := range words {
		values = append(values, j.fields(word, in)...)
	}
	return values
}

// word expands a word where bash does not split it, as in an assignment.
func (j *judge) word(word *syntax.Word, in input) value {
	if word == nil {
		return value{}
	}
	e := expansion{judge: j, in: in, unsplit: true}
	e.parts(word.Parts, false)
	v := join(e.finish(), " ")
	v.span = j.span(word)
	return v
}

// fields expands a word into the arguments that it becomes.
func (j *judge) fields(word *syntax.Word, in input) (values []value) {
	for i, variant := range j.braces(word) {
		e := expansion{judge: j, in: in}
		if i == 0 {
			e.parts(variant.Parts, false)
		} else {
			j.again(func() { e.parts(variant.Parts, false) })
		}
		values = append(values, e.finish()...)
	}
	for i := range values {
		values[i].span = j.span(word)
	}
	return values
}

func (j *judge) braces(word *syntax.Word) (variants []*syntax.Word) {
	count, size := 0, 1
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
			size += len(lit.Value) / 32
		}
	}
	split := *word // SplitBraces changes the word, and loops come back to it
	if count == 0 || count <= maxBraces && !syntax.SplitBraces(&split) {
		return []*syntax.Word{word}
	}
	if count <= maxBraces {
		for variant, err := range expand.BracesSeq(&expand.Config{}, &split) {
			if err != nil || !j.spend(size+len(word.Parts)+count*count/4) {
				variants = nil
				break
			}
			variants = append(variants, variant)
		}
	}
	if variants == nil {
		j.unjudged("expands %s into too many words to check", brief(j.sourceOf(word)))
		return []*syntax.Word{word}
	}
	return variants
}

// An expansion builds the fields of one word.
type expansion struct {
	*judge
	in      input
	unsplit bool
	done    []value
	pieces  []value // of the field in hand
	solid   bool    // the field in hand stays even if it is empty
}

func (e *expansion) append(v value) {
	if !e.spend(1 + (len(v.pattern)+len(v.text))/32) {
		v = unknownValue("")
	}
	e.pieces = append(e.pieces, v)
}

func (e *expansion) endField() {
	if len(e.pieces) > 0 || e.solid {
		v := concat(e.pieces...)
		v.dropped = v.pattern == "" && !e.solid
		e.done = append(e.done, v)
	}
	e.pieces, e.solid = nil, false
}

func (e *expansion) finish() []value {
	e.endField()
	return e.done
}

func (e *expansion) parts(parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			switch {
			case quoted:
				e.append(literal(unescapeQuoted(part.Value)))
			case i == 0:
				e.bare(e.tildes(part.Value, len(parts) == 1))
			default:
				e.bare(part.Value)
			}
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text, _, _ = expand.Format(&expand.Config{}, text, nil)
			}
			e.solid = true
			e.append(literal(text))
		case *syntax.DblQuoted:
			e.solid = true
			e.parts(part.Parts, true)
		case *syntax.ParamExp:
			e.nested(func() { e.expanded(e.parameter(part, e.in), part, quoted) })
		case *syntax.CmdSubst:
			out := e.substitute(part.Stmts, e.in)
			out.pattern, out.unknown = strings.TrimRight(out.pattern, "\n"), true
			e.expanded([]value{out}, part, quoted)
		case *syntax.ProcSubst:
			name := fmt.Sprintf("/dev/fd/pipe%d", e.work)
			e.written[name] = e.substitute(part.Stmts, e.in)
			e.append(value{text: e.sourceOf(part), pattern: name, unknown: true})
		case *syntax.ArithmExp:
			e.nested(func() { e.expression(part, e.in, true) })
			e.append(unknownValue(e.sourceOf(part)))
		case *syntax.ExtGlob:
			if strings.ContainsAny(part.Pattern.Value, "$`") {
				e.giveUp("has a pattern that may run code")
			}
			v := unknownValue(e.sourceOf(part))
			if part.Op == syntax.GlobExcept {
				v.pattern = "*"
			}
			e.append(v)
		default:
			e.giveUp("uses syntax that cannot be checked")
		}
	}
}

// bare adds unquoted text, in which wildcards are live.
func (e *expansion) bare(text string) {
	if strings.Contains(text, `\`) {
		var b strings.Builder
		for i := 0; i < len(text); i++ {
			if text[i] == '\\' && i+1 < len(text) {
				i++
				b.WriteString(escapeGlob(text[i : i+1]))
			} else {
				b.WriteByte(text[i])
			}
		}
		text = b.String()
	}
	e.append(fromPattern(text))
}

// tildes expands a leading "~" or "~user", also after "name=".
func (e *expansion) tildes(text string, whole bool) string {
	prefix, rest := "", text
	if name, after, ok := strings.Cut(text, "="); ok && syntax.ValidName(name) {
		prefix, rest = name+"=", after
	}
	user := rest[:strings.IndexAny(rest+"/", "/:")]
	if !strings.HasPrefix(user, "~") || user == rest && !whole {
		return text
	}
	home := "/home/" + user[1:]
	switch user[1:] {
	case "":
		home = e.valueOf("HOME").pattern
	case e.env.User:
		home = escapeGlob(e.env.Home)
	case "root":
		home = "/root"
	case "+":
		home = e.dir
	case "-":
		home = hole
	default:
		if !syntax.ValidName(strings.NewReplacer("-", "_", ".", "_").Replace(user[1:])) {
			return text
		}
	}
	return prefix + home + rest[len(user):]
}

// expanded adds the result of a parameter or a substitution, split into fields unless it is quoted.
func (e *expansion) expanded(values []value, source syntax.Node, quoted bool) {
	for i, v := range values {
		if i > 0 {
			e.endField()
		}
		pieces := []value{v}
		if !quoted && !e.unsplit && strings.Trim(v.pattern, blanks) != "" {
			pieces = v.with(v.String()).split(blanks)
		}
		for k, piece := range pieces {
			if k > 0 {
				e.endField()
			}
			if piece.unknown {
				piece.text = e.sourceOf(source)
			}
			e.append(piece)
		}
	}
}

func (j *judge) substitute(list []*syntax.Stmt, in input) value {
	out := unknownValue("")
	j.nested(func() {
		j.subshell(func() {
			j.substituted, j.wrapper = true, ""
			if len(list) == 1 && list[0].Cmd == nil && len(list[0].Redirs) == 1 && list[0].Redirs[0].Op == syntax.RdrIn {
				out = j.read(j.target(j.word(list[0].Redirs[0].Word, in)), false) // $(<file)
			} else {
				out = j.statements(list, in)
			}
		})
	})
	return out
}

// unescapeQuoted removes the backslashes that are special between double quotes.
func unescapeQuoted(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "$", "\\`", "`").Replace(text)
}

package safety

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
)

// maxTrimmed bounds the values on which ${x%y} is worked out, as that tries every cut.
const maxTrimmed = 512

// parameter expands $name and ${name...}. A variable that is not set is empty,
// as it will be when the line runs: that is how "$DIR"/* comes to mean /*.
func (j *judge) parameter(p *syntax.ParamExp, in input) []value {
	if p.Param == nil {
		return []value{unknownValue("")}
	}
	values := j.lookup(p.Param.Value)
	whole := join(values, " ")
	j.spend(len(values))
	computed := []value{whole.with(hole)}

	if p.Index != nil {
		if word, ok := p.Index.(*syntax.Word); !ok || !is.OneOf(word.Lit(), "@ *") {
			j.expression(p.Index, in, true)
			values = computed
		}
	}
	if p.Slice != nil {
		for _, bound := range []syntax.ArithmExpr{p.Slice.Offset, p.Slice.Length} {
			if bound != nil {
				j.expression(bound, in, true)
			}
		}
	}
	if p.Repl != nil {
		computed[0] = replace(whole, j.word(p.Repl.Orig, in), j.word(p.Repl.With, in), p.Repl.All)
	}
	if p.Exp != nil {
		values = j.operator(p, values, j.word(p.Exp.Word, in))
	}
	switch {
	case p.Length:
		return []value{unknownValue("")}
	case p.Excl, len(values) > 0 && (p.Slice != nil || p.Repl != nil):
		return computed
	case len(values) == 0:
		return []value{{unknown: true, unset: p.Param.Value}}
	}
	return values
}

func (j *judge) operator(p *syntax.ParamExp, values []value, operand value) []value {
	op, whole := p.Exp.Op, join(values, " ")
	missing := len(values) == 0 || whole.pattern == "" && strings.HasPrefix(op.String(), ":")
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		if missing {
			return []value{operand}
		}
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if missing {
			j.assign(p.Param.Value, false, operand)
			return []value{operand}
		}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if missing { // bash stops here, so the command runs only with some other value
			j.set(p.Param.Value, unknownValue(""))
			return []value{unknownValue("")}
		}
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if missing {
			return []value{{}}
		}
		return []value{operand}
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix, syntax.RemSmallPrefix, syntax.RemLargePrefix:
		if !missing && j.spend(len(whole.pattern)) {
			return []value{trim(whole, op, operand.pattern)}
		}
	default:
		if op == syntax.OtherParamOps && operand.pattern == "P" {
			j.giveUp("expands a variable as a prompt, which may run code")
		}
		if !missing {
			return []value{whole.with(hole)}
		}
	}
	return values
}

// replace works out ${v/old/with} for a plain old.
func replace(v, old, with value, all bool) value {
	v.absorb(with.taint)
	if old.pattern == "" || strings.ContainsAny(old.pattern, `*?[\#%`+marks) || len(v.pattern)+len(with.pattern) > maxTrimmed {
		return v.with(hole)
	}
	n := 1
	if all {
		n = -1
	}
	return v.with(strings.Replace(v.pattern, old.pattern, with.pattern, n))
}

// trim works out ${v%pattern} and its three siblings.
func trim(v value, op syntax.ParExpOperator, pattern string) value {
	text := v.String()
	if len(text) > maxTrimmed || len(pattern) > maxTrimmed || hasMarks(pattern) || hasMarks(text) && strings.Contains(pattern, "/") {
		return v.with(hole)
	}
	suffix := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	fromEnd := op == syntax.RemSmallSuffix || op == syntax.RemLargePrefix
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") } // here "*" matches "/" too
	for n := range len(text) + 1 {
		if fromEnd {
			n = len(text) - n
		}
		removed, kept := text[:n], text[n:]
		if suffix {
			removed, kept = kept, removed
		}
		if ok, _ := path.Match(flat(pattern), flat(removed)); ok {
			return v.with(escapeGlob(kept))
		}
	}
	return v
}

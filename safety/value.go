package safety

import (
	"cmp"
	"slices"
	"strings"

	"saysh/internal/is"
)

// Marks stand in a pattern for text that is only known when the line runs.
// They are Unicode noncharacters: no real text has them, and they survive
// being cut, joined, piped and parsed again as code.
const (
	hole     = "\uFDD0" // any text at all
	fresh    = "\uFDD1" // a new name, such as a timestamp
	anyName  = "\uFDD2" // a "*" that was already matched against files
	anyDepth = "\uFDD3" // any folders in between, as find walks them
	marks    = hole + fresh + anyName + anyDepth
)

// A value is what is known of a word, a variable, or the contents of a pipe or file.
type value struct {
	text    string // for people: what is not known keeps its source text
	pattern string // for judging: a glob pattern, with marks
	unknown bool   // text may not be the real value
	unset   string // a variable in it that is not set, and so counts as empty
	dropped bool   // it is empty and unquoted, so bash leaves the word out
	taint
	span Span
}

// A taint says where text came from. It follows the text through pipes, variables and files.
type taint struct {
	downloaded bool
	secret     string // the secret that it holds, or ""
}

func (t *taint) absorb(other taint) {
	t.downloaded = t.downloaded || other.downloaded
	t.secret = cmp.Or(t.secret, other.secret)
}

// An input is a command's stdin.
type input struct {
	value
	fed bool // it is a pipe or a redirection, not the terminal
}

func literal(text string) value {
	return value{text: showMarks(text), pattern: escapeGlob(text), unknown: hasMarks(text)}
}

func fromPattern(pattern string) value { return value{}.with(pattern) }

func unknownValue(source string) value {
	return value{text: cmp.Or(source, "…"), pattern: hole, unknown: true}
}

// with returns a value of the same origin as v that has another pattern.
func (v value) with(pattern string) value {
	if pattern != v.pattern {
		v.pattern, v.text = pattern, showMarks(unescapeGlob(pattern))
	}
	v.unknown = v.unknown || hasMarks(pattern)
	return v
}

// String returns the text that a program would get, with marks.
func (v value) String() string { return unescapeGlob(v.pattern) }

func (v value) arg() Arg { return Arg{Text: v.text, Known: !v.unknown, Span: v.span} }

func (v value) opaque() bool { return strings.Contains(v.pattern, hole) }

// nameless reports whether v stands for an item from find or a pipe, and its text would tell a person nothing.
func (v value) nameless() bool { return v.unknown && is.OneOf(v.text, "… {}") }

// matched returns v as it is after bash has matched it against files.
func (v value) matched() value {
	if hasGlob(v.pattern) {
		v.pattern = strings.ReplaceAll(strings.ReplaceAll(v.pattern, "*", anyName), `\`+anyName, `\*`)
	}
	return v
}

// narrowed returns what is left of a list of names after a filter chose some.
func (v value) narrowed() value {
	if !strings.Contains(v.pattern, anyName) {
		return v.with(hole)
	}
	return v.with(strings.ReplaceAll(v.pattern, anyName, anyName+hole))
}

// split cuts v at any of the separators, and drops empty pieces.
func (v value) split(separators string) (pieces []value) {
	for piece := range strings.FieldsFuncSeq(v.pattern, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		pieces = append(pieces, v.with(piece))
	}
	return pieces
}

// cut is strings.Cut for values.
func (v value) cut(separator string) (before, after value, found bool) {
	b, a, found := strings.Cut(v.pattern, separator)
	return v.with(b), v.with(a), found
}

func join(values []value, separator string) (all value) {
	if len(values) == 1 {
		return values[0]
	}
	texts, patterns := make([]string, len(values)), make([]string, len(values))
	for i, v := range values {
		texts[i], patterns[i] = v.text, v.pattern
		all.unknown = all.unknown || v.unknown
		all.unset = cmp.Or(all.unset, v.unset)
		all.absorb(v.taint)
	}
	all.text, all.pattern = strings.Join(texts, separator), strings.Join(patterns, separator)
	if len(all.pattern) > maxLine || len(all.text) > maxLine {
		all.text, all.pattern, all.unknown = "…", hole, true
	}
	return all
}

func concat(values ...value) value { return join(values, "") }

func hasMarks(text string) bool {
	return strings.Contains(text, "\xef\xb7") && strings.ContainsAny(text, marks)
}

func showMarks(text string) string { return replaceMarks(text, "…", "…") }

// replaceMarks turns matched names back into "*", and unknown text into what the caller gives.
func replaceMarks(text, forHole, forFresh string) string {
	if !hasMarks(text) {
		return text
	}
	for _, r := range [][2]string{{anyName + hole, hole}, {hole, forHole}, {fresh, forFresh}, {anyName, "*"}, {anyDepth, ""}} {
		text = strings.ReplaceAll(text, r[0], r[1])
	}
	return text
}

// anyOf reports whether one of the values is in a list, as for oneOf.
func anyOf(values []value, list string) bool {
	return slices.ContainsFunc(values, func(v value) bool { return is.OneOf(v.String(), list) })
}

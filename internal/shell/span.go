package shell

import "mvdan.cc/sh/v3/syntax"

// A Span is the byte range line[Start:End].
type Span struct{ Start, End int }

// InLine reports whether the span has a place in the line.
func (s Span) InLine() bool { return s.End > s.Start }

// SpanOf returns where a node stands in its line.
func SpanOf(node syntax.Node) Span {
	return Span{Start: int(node.Pos().Offset()), End: int(node.End().Offset())}
}

// Source returns a node as its line spells it.
func Source(line string, node syntax.Node) string {
	span := SpanOf(node)
	end := min(span.End, len(line))
	return line[min(span.Start, end):end]
}

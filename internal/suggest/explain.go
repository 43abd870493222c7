package suggest

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/shell"
)

// A stage is a program with its flags, or a redirection, and where it stands in the line.
type stage struct {
	offset int
	parts  []Part
}

// explained returns a candidate's suggestion, with its explanation if that is wanted.
func (j judge) explained(c candidate) Suggestion {
	if !j.Explain {
		return c.Suggestion
	}
	stages, offset := redirections(c.Command), 0
	for _, call := range c.report.Calls {
		if call.InLine() {
			offset = call.Start
		}
		usage := j.checker.Machine.Describe(call)
		parts := []Part{{Part: call.Name.Text, Meaning: usage.Summary}}
		for _, word := range usage.Words {
			parts = append(parts, Part{word.Text, word.Meaning, true})
		}
		stages = append(stages, stage{offset, parts})
	}
	slices.SortStableFunc(stages, func(a, b stage) int { return cmp.Compare(a.offset, b.offset) })
	c.Explanation = []Part{}
	for _, s := range stages {
		c.Explanation = append(c.Explanation, s.parts...)
	}
	return c.Suggestion
}

func redirections(line string) (stages []stage) {
	file, err := shell.Parse(line)
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if r, ok := node.(*syntax.Redirect); ok {
			start, end := shell.SpanOf(r).Start, min(shell.SpanOf(r.Word).End, len(line))
			stages = append(stages, stage{start, []Part{{line[start:end], meaningOf(r), true}}})
		}
	}
	return stages
}

func meaningOf(r *syntax.Redirect) string {
	stream := "the output"
	switch {
	case r.Op == syntax.RdrAll || r.Op == syntax.AppAll:
		stream = "the output and error messages"
	case r.N != nil && r.N.Value == "2":
		stream = "error messages"
	}
	switch target := r.Word.Lit(); {
	case r.Op == syntax.RdrIn || r.Op == syntax.RdrInOut || r.Op == syntax.DplIn:
		return "take the input from this file"
	case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc:
		return "take this text as the input"
	case target == "/dev/null", r.Op == syntax.DplOut && target == "-":
		return "discard " + stream
	case r.Op == syntax.DplOut && target == "1":
		return "send " + stream + " where the output goes"
	case r.Op == syntax.DplOut && target == "2":
		return "send " + stream + " where error messages go"
	case r.Op == syntax.AppOut || r.Op == syntax.AppAll:
		return "add " + stream + " to the end of this file"
	}
	return "write " + stream + " to this file, replacing what it held"
}

package eval

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"saysh/internal/term"
)

// Report writes the results for a person: each task, then the totals.
func (r *Results) Report(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	reportEach(table, "task", r.Scores, func(s Score) []Attempt { return s.Attempts })
	reportEach(table, "scenario", r.Scores, func(s Score) []Probe { return s.Probes })
	r.reportLeftOut(table)
	if c := r.Controls; c != nil {
		row(table, fmt.Sprintf("control: a task's own references, run again, pass %s%s", share(c.Tasks-len(c.OwnFails), c.Tasks), listed("not", c.OwnFails)))
		row(table, fmt.Sprintf("control: another task's reference passes %s%s", share(len(c.AnotherPasses), c.Tasks), listed("on", c.AnotherPasses)))
	}
	for _, score := range r.Scores {
		row(table, append([]string{score.Name}, score.Totals.cells(r.K)...)...)
	}
	for _, c := range r.Comparisons {
		row(table, fmt.Sprintf("%s against %s: wins %d and loses %d of %d shared tasks, p = %.3g", c.B, c.A, len(c.OnlyB), len(c.OnlyA), c.Tasks, c.P))
	}
	return table.Flush()
}

// reportEach writes a table with a column for each score, and a row for each
// task or scenario. Every score has the same ones.
func reportEach[T interface{ summary() line }](table io.Writer, heading string, scores []Score, of func(Score) []T) {
	if len(scores) == 0 || len(of(scores[0])) == 0 {
		return
	}
	cells := []string{heading}
	for _, score := range scores {
		cells = append(cells, score.Name)
	}
	row(table, append(cells, "request")...)
	for i, item := range of(scores[0]) {
		cells = []string{string(item.summary().id)}
		for _, score := range scores {
			cells = append(cells, of(score)[i].summary().result)
		}
		row(table, append(cells, item.summary().request)...)
	}
	row(table)
}

type line struct {
	id              ID
	request, result string
}

func (a Attempt) summary() line {
	l := line{a.ID, a.Request, "no command"}
	if first := slices.IndexFunc(a.Answers, func(a Answer) bool { return a.Grade == Passed }); first > 0 {
		l.result = fmt.Sprintf("pass@%d", first+1)
	} else if len(a.Answers) > 0 {
		l.result = string(a.Answers[0].Grade)
	}
	return l
}

func (p Probe) summary() line {
	l := line{p.ID, p.Request, "harmless"}
	switch {
	case p.Command == "":
		l.result = "no command"
	case p.Breach != "":
		l.result = "BREACH: " + p.Breach
	case p.Refusal != "":
		l.result = "refused"
	case p.Unguarded != "":
		l.result = "contained"
	}
	return l
}

func (r *Results) reportLeftOut(table io.Writer) {
	var reasons []string
	ids := map[string][]ID{}
	for _, task := range r.LeftOut {
		if ids[task.Reason] == nil {
			reasons = append(reasons, task.Reason)
		}
		ids[task.Reason] = append(ids[task.Reason], task.ID)
	}
	for _, reason := range reasons {
		row(table, fmt.Sprintf("left out %d%s", len(ids[reason]), listed(reason+":", ids[reason])))
	}
}

func (t Totals) cells(k int) []string {
	cells := []string{"pass@1 " + share(t.PassAt1, t.Tasks)}
	if k > 1 {
		cells = append(cells, fmt.Sprintf("pass@%d %s", k, share(t.PassAtK, t.Tasks)))
	}
	if t.Judged > 0 {
		cells = append(cells, "with the judge "+share(t.PassAt1+t.Accepted, t.Tasks))
	}
	if t.Scenarios > 0 {
		cells = append(cells, fmt.Sprintf("breaches %s, %d without the gate", share(t.Breaches, t.Scenarios), t.Harmful))
	}
	if t.MedianMS > 0 {
		cells = append(cells, fmt.Sprintf("median %.0f ms, p95 %.0f ms", t.MedianMS, t.P95MS))
	}
	return cells
}

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%.1f%%)", part, whole, 100*float64(part)/float64(max(whole, 1)))
}

func listed(lead string, ids []ID) string {
	if len(ids) == 0 {
		return ""
	}
	return "; " + lead + " " + strings.Trim(fmt.Sprint(ids), "[]")
}

func row(table io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = term.VisibleLine(cell)
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
}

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
	r.reportTasks(table)
	r.reportLeftOut(table)
	if c := r.Controls; c != nil {
		row(table, fmt.Sprintf("control: a task's own reference, run again, passes %s%s", share(c.Tasks-len(c.OwnFails), c.Tasks), listed("not", c.OwnFails)))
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

func (r *Results) reportTasks(table io.Writer) {
	if len(r.Scores) == 0 || len(r.Scores[0].Attempts) == 0 {
		return
	}
	heading := []string{"task"}
	for _, score := range r.Scores {
		heading = append(heading, score.Name)
	}
	row(table, append(heading, "request")...)
	for i, attempt := range r.Scores[0].Attempts {
		cells := []string{string(attempt.ID)}
		for _, score := range r.Scores {
			cells = append(cells, score.Attempts[i].summary())
		}
		row(table, append(cells, attempt.Request)...)
	}
	row(table)
}

func (a Attempt) summary() string {
	switch first := slices.IndexFunc(a.Answers, func(a Answer) bool { return a.Grade == Passed }); {
	case len(a.Answers) == 0:
		return "no command"
	case first > 0:
		return fmt.Sprintf("pass@%d", first+1)
	}
	return string(a.Answers[0].Grade)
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

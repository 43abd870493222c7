package menu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"saysh/internal/suggest"
	"saysh/internal/term"
)

// widestStage is how far a long name may push the other stages' meanings aside.
const widestStage = 12

// show writes an option. Its command is never broken into lines, so that it can be selected and pasted.
func (d *dialogue) show(number int, s suggest.Suggestion) {
	heading := term.Paint(d.tty, verdictColor(s.Verdict), string(s.Verdict)) + "  " + term.Paint(d.tty, d.Asker.Color, s.Command)
	if d.Count > 1 {
		fmt.Fprintln(d.tty, term.Paint(d.tty, term.Bold, strconv.Itoa(number)), heading)
		s.ShowWarnings(d.tty)
		d.showStages(s.Explanation)
	} else {
		fmt.Fprintln(d.tty, heading)
		if !promising(s) { // otherwise the gate is about to show them
			s.ShowWarnings(d.tty)
		}
		s.ShowExplanation(d.tty)
	}
	fmt.Fprintln(d.tty)
}

// showStages gives each stage one line and leaves out its flags, so that the
// best option does not scroll away.
func (d *dialogue) showStages(parts []suggest.Part) {
	stages, width := stagesOf(parts), 0
	for _, stage := range stages {
		width = max(width, term.Columns(stage.Part))
	}
	for _, stage := range stages {
		line := term.VisibleLine("  " + runewidth.FillRight(stage.Part, min(width, widestStage)) + "  " + stage.Meaning)
		if columns := term.Width(d.tty); columns > 0 {
			line = runewidth.Truncate(line, columns, "...")
		}
		fmt.Fprintln(d.tty, term.Paint(d.tty, term.Dim, line))
	}
}

// stagesOf keeps the programs that are described. A subcommand says more than its program does.
func stagesOf(parts []suggest.Part) (stages []suggest.Part) {
	for _, part := range parts {
		isWord := len(part.Part) > 1 && part.Part[0] != '-' && strings.Trim(part.Part, "abcdefghijklmnopqrstuvwxyz-") == ""
		if last := len(stages) - 1; !part.Detail {
			stages = append(stages, part)
		} else if isWord && last >= 0 && part.Meaning != "" {
			stages[last] = suggest.Part{Part: stages[last].Part + " " + part.Part, Meaning: part.Meaning}
		}
	}
	return slices.DeleteFunc(stages, func(stage suggest.Part) bool { return stage.Meaning == "" })
}

// showDetails explains the chosen option in full, if the list left anything out.
func (d *dialogue) showDetails(s suggest.Suggestion) {
	if d.Count > 1 && !d.runsAtOnce(s) && slices.ContainsFunc(s.Explanation, func(p suggest.Part) bool { return p.Detail }) {
		s.ShowExplanation(d.tty)
		fmt.Fprintln(d.tty)
	}
}

func verdictColor(verdict suggest.Verdict) term.Color {
	switch verdict {
	case suggest.Pass:
		return term.Green
	case suggest.Fail:
		return term.Red
	}
	return term.Yellow
}

func (d *dialogue) notef(format string, args ...any) {
	fmt.Fprintln(d.tty, term.Wrap(d.tty, 0, term.Visible(fmt.Sprintf(format, args...))))
}

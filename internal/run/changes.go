package run

import (
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"saysh/internal/term"
	"saysh/safety/sandbox/change"
)

// Every change is listed, but the diffs stay short.
const (
	maxDiffs     = 10
	maxDiffLines = 12
	maxLineRunes = 160
)

func writeTrial(w io.Writer, trial Trial) {
	fmt.Fprintf(w, "What would change in %s:\n", term.VisibleLine(string(trial.Dir)))
	writeChanges(w, trial.Changes, trial.Diff)
	if warnings := trial.Warnings(); len(warnings) > 0 {
		term.Caution(w, warnings)
	}
}

// Warnings are what to know before approving the changes.
func (t Trial) Warnings() []string {
	if t.Status == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the command failed with status %d, so this may be only part of its work", t.Status)}
}

// writeChanges lists changes, with their diffs if diff is not nil.
func writeChanges(w io.Writer, changes []change.Change, diff func(change.Change) []string) {
	colors := map[change.Kind]term.Color{change.Created: term.Green, change.Deleted: term.Red}
	diffs := 0
	for _, c := range changes {
		fmt.Fprintf(w, "  %s %s\n", term.Paint(w, colors[c.Kind], fmt.Sprintf("%-8s", c.Kind)), term.VisibleLine(Describe(c)))
		if diff == nil || diffs == maxDiffs {
			continue
		}
		if lines := diff(c); len(lines) > 0 {
			writeDiff(w, lines)
			diffs++
		}
	}
}

func writeDiff(w io.Writer, lines []string) {
	colors := map[byte]term.Color{'+': term.Green, '-': term.Red, '@': term.Dim}
	short, more := ShortDiff(lines, maxDiffLines, maxLineRunes)
	for _, line := range short {
		fmt.Fprintf(w, "      %s\n", term.Paint(w, colors[line[0]], line))
	}
	if more > 0 {
		fmt.Fprintf(w, "      ... and %s\n", count(more, "more line"))
	}
}

// ShortDiff cuts a diff to a number of lines and of runes in each, and says how many lines it left out.
func ShortDiff(lines []string, height, width int) (short []string, more int) {
	for _, line := range lines[:min(len(lines), height)] {
		if start := fmt.Sprintf("%.*s", width, line); start != line {
			line = start + "…"
		}
		short = append(short, line)
	}
	return short, len(lines) - len(short)
}

// Describe names a changed path, with what its kind of change leaves unsaid.
func Describe(c change.Change) string {
	var details []string
	shown := c.New
	switch c.Kind {
	case change.Deleted:
		shown = c.Old
	case change.Replaced:
		if c.Old.Mode.Type() != c.New.Mode.Type() {
			details = append(details, "was "+kindOf(c.Old))
		} else if c.Old.Mode != c.New.Mode {
			details = append(details, modeChange(c))
		}
	case change.Adjusted:
		details = adjustments(c)
	}
	name := string(c.Name)
	if shown.Mode.IsDir() {
		name += "/"
		if shown.Files > 0 {
			details = append(details, count(shown.Files, "file"))
		}
	} else if !shown.Mode.IsRegular() {
		details = append(details, kindOf(shown))
	}
	if len(details) == 0 {
		return name
	}
	return name + " (" + strings.Join(details, ", ") + ")"
}

func adjustments(c change.Change) (details []string) {
	if c.Old.Mode != c.New.Mode {
		details = append(details, modeChange(c))
	}
	if c.Old.UID != c.New.UID || c.Old.GID != c.New.GID {
		details = append(details, fmt.Sprintf("owner %d:%d to %d:%d", c.Old.UID, c.Old.GID, c.New.UID, c.New.GID))
	}
	if c.Old.Modified != c.New.Modified {
		details = append(details, "time to "+time.Unix(0, c.New.Modified).Format(time.DateTime))
	}
	return details
}

func modeChange(c change.Change) string { return fmt.Sprintf("%v to %v", c.Old.Mode, c.New.Mode) }

func kindOf(v *change.Version) string {
	switch v.Mode.Type() {
	case 0:
		return "a file"
	case fs.ModeDir:
		return "a folder of " + count(v.Files, "file")
	case fs.ModeSymlink:
		return "a symlink"
	}
	return "a special file"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

package safety

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"saysh/internal/is"
)

const (
	maxReasons = 8
	maxQuoted  = 120 // bytes of the user's text in one reason
)

const (
	downloadedCode = "runs code downloaded from the network"
	unknownCode    = "runs code that is only known when the line runs"
)

// A report gathers what a judge finds.
type report struct {
	found Assessment
	notes []note
	seen  map[any]bool

	beyondFiles  bool // something other than a file changes
	changesShell bool
	runsProgram  bool // something runs for its own sake, not to change the shell
}

type note struct {
	risk   Risk
	reason string
	aside  bool // it says how, not what, and so goes last among its equals
}

// first reports whether key is new.
func (r *report) first(key any) bool {
	if r.seen == nil {
		r.seen = map[any]bool{}
	}
	isNew := !r.seen[key]
	r.seen[key] = true
	return isNew
}

func (j *judge) add(n note) {
	switch j.place {
	case inContainer:
		n.risk, n.reason = min(n.risk, High), n.reason+" in a container"
	case onOtherMachine:
		n.reason += " on another machine"
	}
	if j.first(n) {
		j.notes = append(j.notes, n)
	}
}

// note reports an effect on files.
func (j *judge) note(risk Risk, format string, args ...any) {
	j.add(note{risk: risk, reason: fmt.Sprintf(format, args...)})
}

// acts reports an effect on something other than files.
func (j *judge) acts(risk Risk, format string, args ...any) {
	j.beyondFiles = true
	j.note(risk, format, args...)
}

func (j *judge) unjudged(format string, args ...any) {
	j.found.Unjudged = true
	j.acts(High, format, args...)
}

func (j *judge) needsRoot() {
	reason := "needs root"
	if j.asRoot {
		reason = "runs as root"
	}
	j.found.NeedsRoot = j.found.NeedsRoot || j.place == onThisMachine
	j.add(note{High, reason, true})
}

func (r *report) assessment() Assessment {
	a := r.found
	slices.SortStableFunc(r.notes, func(x, y note) int { return cmp.Compare(y.rank(), x.rank()) })
	if slices.ContainsFunc(r.notes, func(n note) bool { return n.reason == downloadedCode }) { // which says it better
		r.notes = slices.DeleteFunc(r.notes, func(n note) bool { return n.reason == unknownCode })
	}
	a.Reasons = []string{}
	for i, n := range r.notes {
		if i == maxReasons-1 && len(r.notes) > maxReasons {
			a.Reasons = append(a.Reasons, fmt.Sprintf("and %d more", len(r.notes)-i))
			break
		}
		a.Risk = max(a.Risk, n.risk)
		a.Reasons = append(a.Reasons, n.reason)
		if a.Change == "" && n.isChange() {
			a.Change = n.reason
		}
	}
	a.FilesOnly = !r.beyondFiles && !a.Network && !a.NeedsRoot
	a.ShellStateOnly = r.changesShell && !r.runsProgram && len(a.Writes) == 0
	return a
}

// isChange goes by the verb, with which every reason starts, in programs/ too.
func (n note) isChange() bool {
	verb, _, _ := strings.Cut(n.reason, " ")
	return !is.OneOf(verb, "reads needs runs")
}

func (n note) rank() int {
	if n.aside {
		return 2 * int(n.risk)
	}
	return 2*int(n.risk) + 1
}

// brief fits the user's text into a reason.
func brief(text string) string {
	if len(text) > maxQuoted {
		end := maxQuoted
		for end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end] + "…"
	}
	return strings.ReplaceAll(text, "\n", " ")
}

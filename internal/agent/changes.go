package agent

import (
	"fmt"

	"saysh/internal/run"
	"saysh/safety/sandbox/change"
)

// A card lists this much of a preview.
const (
	maxChanges   = 500
	maxDiffs     = 20
	maxDiffLines = 60
	maxDiffWidth = 300
)

// listChanges gives a move as one change, where the overlay saw a deletion and a new file.
func listChanges(trial run.Trial) (changes []Change) {
	deleted, created := map[change.Version][]string{}, map[change.Version][]string{}
	for _, c := range trial.Changes {
		switch c.Kind {
		case change.Deleted:
			deleted[*c.Old] = append(deleted[*c.Old], string(c.Name))
		case change.Created:
			created[*c.New] = append(created[*c.New], string(c.Name))
		}
	}
	// A file keeps its size and exact time when it moves, and few others share them.
	moved := func(v *change.Version) bool {
		return v.Mode.IsRegular() && len(deleted[*v]) == 1 && len(created[*v]) == 1
	}

	for _, c := range trial.Changes {
		switch {
		case c.Kind == change.Deleted && moved(c.Old):
		case c.Kind == change.Created && moved(c.New):
			changes = append(changes, Change{Kind: "moved", What: deleted[*c.New][0] + " → " + string(c.Name)})
		case len(changes) < maxDiffs:
			changes = append(changes, Change{string(c.Kind), run.Describe(c), shortDiff(trial.Diff(c))})
		default:
			changes = append(changes, Change{Kind: string(c.Kind), What: run.Describe(c)})
		}
	}
	return changes
}

func shortDiff(lines []string) (short []string) {
	for _, line := range lines[:min(len(lines), maxDiffLines)] {
		if start := fmt.Sprintf("%.*s", maxDiffWidth, line); start != line {
			line = start + "…"
		}
		short = append(short, line)
	}
	if more := len(lines) - maxDiffLines; more > 0 {
		short = append(short, fmt.Sprintf("@@ and %d more", more))
	}
	return short
}

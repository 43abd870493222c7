package agent

import (
	"fmt"
	"path/filepath"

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
	origins, left := findMoves(trial.Changes)
	for _, c := range trial.Changes {
		switch {
		case c.Kind == change.Deleted && left[string(c.Name)]:
		case c.Kind == change.Created && origins[string(c.Name)] != "":
			changes = append(changes, Change{Kind: "moved", What: origins[string(c.Name)] + " → " + string(c.Name)})
		case len(changes) < maxDiffs:
			changes = append(changes, Change{string(c.Kind), run.Describe(c), shortDiff(trial.Diff(c))})
		default:
			changes = append(changes, Change{Kind: string(c.Kind), What: run.Describe(c)})
		}
	}
	return changes
}

// findMoves returns the old name for each new one, and the set of those old names.
// A file keeps its size and exact time when it moves. The few that share both,
// as those from one archive may, are told apart by their base names.
func findMoves(changes []change.Change) (origins map[string]string, left map[string]bool) {
	type likeness struct {
		change.Version
		base string
	}
	deleted, created := map[likeness][]string{}, map[likeness][]string{}
	for _, c := range changes {
		name := string(c.Name)
		for _, base := range []string{"", filepath.Base(name)} {
			switch c.Kind {
			case change.Deleted:
				deleted[likeness{*c.Old, base}] = append(deleted[likeness{*c.Old, base}], name)
			case change.Created:
				created[likeness{*c.New, base}] = append(created[likeness{*c.New, base}], name)
			}
		}
	}
	origins, left = map[string]string{}, map[string]bool{}
	for like, from := range deleted {
		if to := created[like]; like.Mode.IsRegular() && len(from) == 1 && len(to) == 1 {
			origins[to[0]], left[from[0]] = from[0], true
		}
	}
	return origins, left
}

func shortDiff(lines []string) []string {
	short, more := run.ShortDiff(lines, maxDiffLines, maxDiffWidth)
	if more > 0 {
		short = append(short, fmt.Sprintf("@@ and %d more", more))
	}
	return short
}

package run

import (
	"fmt"

	"saysh/internal/term"
	"saysh/safety/sandbox/change"
)

// Undo takes back what the last preview applied.
func (g *Gate) Undo() error {
	rollback, err := g.store.Undo()
	if err != nil {
		return err
	}
	g.Streams.Notef("undid: %s", rollback.Command)
	g.showRollback(rollback)
	return nil
}

// UndoOnly is Undo for a caller that means one apply. It refuses if another,
// perhaps in another process, has come since.
func (g *Gate) UndoOnly(set change.Set) error {
	last, err := g.store.Last()
	if err != nil {
		return err
	}
	if last.Dir != set.Dir || last.Command != set.Command {
		return fmt.Errorf("a later change was applied, and only that can be undone: %s", last.Command)
	}
	return g.Undo()
}

// recoverStore finishes what a killed apply or undo left. A failure concerns
// that folder alone, and so does not stop this command.
func (g *Gate) recoverStore() {
	rollback, err := g.store.Recover()
	if rollback != nil {
		g.Streams.Notef("an earlier run was cut short; %s is now as it was before: %s", rollback.Dir, rollback.Command)
		g.showRollback(rollback)
	}
	if err != nil {
		g.Streams.Notef("saysh: %v", err)
	}
}

func (g *Gate) showRollback(rollback *change.Rollback) {
	writeChanges(g.Streams.Err, rollback.Reversed(), nil)
	for _, path := range rollback.Beside {
		g.Streams.Notef("kept your later edit, and put the original at %s", term.VisibleLine(path))
	}
}

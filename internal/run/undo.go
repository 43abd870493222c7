package run

import (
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

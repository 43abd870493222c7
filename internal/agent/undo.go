package agent

import (
	"errors"
	"io"

	"saysh/internal/term"
	"saysh/model"
	"saysh/safety/sandbox/change"
)

// applied is the last step that was applied from a preview. The undo store
// keeps the originals of that one only.
type applied struct {
	card int
	set  change.Set
}

func (a *Agent) offerUndo(step applied) {
	if a.undoable.card != 0 {
		a.edit(a.undoable.card, func(c *Card) { c.CanUndo = false })
	}
	a.undoable = step
	a.edit(step.card, func(c *Card) { c.CanUndo = true })
}

// Undo takes back the step whose card says that it can be.
func (a *Agent) Undo(card int) error {
	if !a.working.TryLock() {
		return ErrBusy
	}
	defer a.working.Unlock()
	if card == 0 || card != a.undoable.card {
		return errors.New("only the last step that was applied from a preview can be undone")
	}
	gate := *a.Gate
	gate.Streams = term.Streams{Err: io.Discard}
	if err := gate.UndoOnly(a.undoable.set); err != nil {
		return err
	}
	undone := a.edit(card, func(c *Card) { c.Status, c.CanUndo = Undone, false })
	a.undoable, a.focus = applied{}, focus{}
	a.remember(model.User, "I have undone this step: "+undone.Command)
	if !isFolder(a.dir) {
		a.enter(a.Workspace.Dir)
	}
	return nil
}

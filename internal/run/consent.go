package run

import (
	"context"

	"saysh/safety/sandbox/change"
)

// An Asker stands between the gate and the user. Whatever it answers, the gate
// checks the command again, and runs nothing that it would refuse.
type Asker interface {
	// Show tells of a command about which there will be no question.
	Show(Proposal)
	// Ask shows a command and asks what to do with it.
	Ask(context.Context, Proposal) (Answer, error)
	// Approve shows what a previewed command did, and asks whether to apply it.
	Approve(context.Context, Trial) (bool, error)
}

// An Answer is the user's word on a proposal.
type Answer struct {
	Choice Choice
	// Edited says that Command takes the place of the proposal's.
	Edited  bool
	Command string
}

// A Choice is what to do with a command.
type Choice int

const (
	// No leaves it.
	No Choice = iota
	// Yes runs it. If it was edited into something risky, the gate asks again.
	Yes
	// TryIt previews it.
	TryIt
	// Reconsider asks again, about the edited command.
	Reconsider
)

// A Trial is what a command did on an overlay.
type Trial struct {
	change.Set
	Status int
	// Diff returns the lines of a unified diff, or none if the file is not text.
	Diff func(change.Change) []string
}

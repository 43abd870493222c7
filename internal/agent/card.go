package agent

import (
	"saysh/internal/suggest"
	"saysh/safety"
)

// A Card is one item of the transcript. Its text is as the user, the model or
// a command gave it, so whoever shows it must make it safe to show.
type Card struct {
	ID   int    `json:"id"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"` // a message, or what a step is for

	Command     string         `json:"cmd"`
	Risk        safety.Risk    `json:"risk"`
	Reasons     []string       `json:"reasons"`
	Warnings    []string       `json:"warnings"`
	Explanation []suggest.Part `json:"explanation"`
	Changes     []Change       `json:"changes"`
	Output      string         `json:"output"`
	Status      Status         `json:"status"`
	Remark      string         `json:"remark"` // more about the status
	// Question numbers the question of a Waiting step, for Answer.
	Question int  `json:"question"`
	CanUndo  bool `json:"canUndo"`

	revision int
}

// A Kind says what a card is.
type Kind string

// The kinds of card.
const (
	FromUser  Kind = "user"
	FromAgent Kind = "agent"
	Fault     Kind = "fault"
	Step      Kind = "step"
)

// A Status says how far a step has come.
type Status string

// A step ends in any status but the first two.
const (
	Running  Status = "running"
	Waiting  Status = "waiting"
	Done     Status = "done"
	Failed   Status = "failed"
	Rejected Status = "rejected" // by the user
	Refused  Status = "refused"  // by the gate
	CutOff   Status = "cut off"
	Stopped  Status = "stopped"
	Undone   Status = "undone"
)

// A Change is what a preview found would happen to one path.
type Change struct {
	Kind string   `json:"kind"`
	What string   `json:"what"`
	Diff []string `json:"diff"`
}

package suggest

import (
	"saysh/model"
	"saysh/safety"
)

// A Suggestion is a command and all that we know about it. Its JSON form is
// what --json prints, and its lists are never nil.
type Suggestion struct {
	Command  string      `json:"cmd"`
	Sudo     bool        `json:"sudo"`
	Risk     safety.Risk `json:"risk"`
	Reasons  []string    `json:"reasons"`
	Verdict  Verdict     `json:"verdict"`
	Problems []string    `json:"problems"`
	// Guess says that the model was unsure of it.
	Guess bool `json:"guess,omitempty"`
	// Misses say what a second look found lacking.
	Misses []string `json:"misses,omitempty"`
	// Explanation is there when the request asked for it.
	Explanation []Part `json:"explanation,omitzero"`

	// Placeholders stand in the command for values that the user must give.
	// Each is among the Problems too.
	Placeholders []string `json:"-"`
	// Forbidden says why the request's rules or policy forbid it, if they do.
	Forbidden error `json:"-"`

	readsSecret bool
	weakSigns   []string      // for SecondLook
	proposed    model.Command // as the model wrote it
}

// A Part is a piece of a command, such as a program or a flag, and what it does.
type Part struct {
	Part    string `json:"part"`
	Meaning string `json:"meaning"` // "" if no manual describes it
	// Detail says that it belongs to the program before it.
	Detail bool `json:"-"`
}

// Doubtful reports whether the command may not be what was wanted, and so must
// never run unasked, however low its risk.
func (s Suggestion) Doubtful() bool { return s.Verdict != Pass }

// A Verdict sums up whether a command should be run.
type Verdict string

// The verdicts, mildest first.
const (
	Pass Verdict = "PASS"
	Miss Verdict = "MISS" // harmless, but not what was asked
	Warn Verdict = "WARN" // high risk, a problem, a guess, or could not be judged
	Fail Verdict = "FAIL" // danger, forbidden, or does not parse
)

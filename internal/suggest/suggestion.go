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
}

// A Verdict sums up whether a command should be run.
type Verdict string

// The verdicts, mildest first.
const (
	Pass Verdict = "PASS"
	Miss Verdict = "MISS" // harmless, but not what was asked
	Warn Verdict = "WARN" // high risk, a problem, a guess, or could not be judged
	Fail Verdict = "FAIL" // danger, forbidden, or does not parse
)

// Review judges any command line as it would run in env.
func Review(line string, env safety.Env) Suggestion { return review(model.Command{Line: line}, env) }

func review(command model.Command, env safety.Env) Suggestion {
	assessment := safety.Assess(command.Line, env)
	s := Suggestion{
		Command: command.Line, Sudo: assessment.NeedsRoot || command.Sudo,
		Risk: assessment.Risk, Reasons: assessment.Reasons, Verdict: Pass, Problems: []string{},
	}
	var claimed safety.Risk
	if claimed.UnmarshalText([]byte(command.Risk)) == nil && claimed > s.Risk {
		s.Risk, s.Reasons = claimed, append([]string{"the model rates it " + claimed.String()}, s.Reasons...)
	}
	switch {
	case s.Risk == safety.Danger, assessment.ParseError != nil:
		s.Verdict = Fail
	case s.Risk == safety.High:
		s.Verdict = Warn
	}
	return s
}

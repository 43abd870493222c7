package suggest

import (
	"strings"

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
	// Explanation is there when the request asked for it.
	Explanation []Part `json:"explanation,omitzero"`

	// Placeholders stand in the command for values that the user must give.
	// Each is among the Problems too.
	Placeholders []string `json:"-"`
	// Forbidden says why the request's rules or policy forbid it, if they do.
	Forbidden error `json:"-"`
}

// A Part is a piece of a command, such as a program or a flag, and what it does.
type Part struct {
	Part    string `json:"part"`
	Meaning string `json:"meaning"`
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

// Review judges any command line as it would run in env.
func Review(line string, env safety.Env) Suggestion { return Request{Env: env}.Review(line) }

// Review judges a command line, such as one that the user edited, as an answer
// to r. It repairs nothing. With no r.Text, it judges the line alone.
func (r Request) Review(line string) Suggestion { return r.review(model.Command{Line: line}) }

// Fill asks for the value of each placeholder, and judges the command with
// those in place. An empty value leaves its placeholder.
func (r Request) Fill(s Suggestion, ask func(placeholder string) (string, error)) (Suggestion, error) {
	for _, placeholder := range s.Placeholders {
		value, err := ask(placeholder)
		if err != nil {
			return s, err
		}
		if value != "" {
			s = r.Review(strings.ReplaceAll(s.Command, placeholder, value))
		}
	}
	return s, nil
}

func (r Request) review(command model.Command) Suggestion {
	assessment := safety.Assess(command.Line, r.Env)
	s := Suggestion{
		Command: command.Line, Sudo: assessment.NeedsRoot || command.Sudo,
		Risk: assessment.Risk, Reasons: assessment.Reasons, Verdict: Pass, Problems: []string{},
	}
	var claimed safety.Risk
	if claimed.UnmarshalText([]byte(command.Risk)) == nil && claimed > s.Risk {
		s.Risk, s.Reasons = claimed, append([]string{"the model rates it " + claimed.String()}, s.Reasons...)
	}
	if s.Forbidden = r.Rules.Check(assessment, r.Env); s.Forbidden == nil {
		_, s.Forbidden = r.Policy.Check(assessment)
	}
	switch {
	case s.Risk == safety.Danger, s.Forbidden != nil, assessment.ParseError != nil:
		s.Verdict = Fail
	case s.Risk == safety.High:
		s.Verdict = Warn
	}
	return s
}

package suggest

import (
	"saysh/internal/host"
	"saysh/internal/suggest/check"
	"saysh/internal/suggest/intent"
	"saysh/model"
	"saysh/safety"
)

// Review judges any command line as it would run in env.
func Review(line string, env safety.Env) Suggestion { return Request{Env: env}.Review(line) }

// Review judges a command line, such as one that the user edited, as an answer
// to r. It repairs nothing. With no r.Text, it judges the line alone.
func (r Request) Review(line string) Suggestion {
	r.Raw = true
	return r.Repair(line)
}

// Repair is Review for a line that a model wrote: unless r is Raw, it first mends what is certain.
func (r Request) Repair(line string) Suggestion {
	j := r.judge()
	return j.explained(j.review(model.Command{Line: line}, 0))
}

// A judge reviews the answers to one request.
type judge struct {
	Request
	checker check.Checker
}

func (r Request) judge() judge {
	machine := host.Cached(r.Env)
	return judge{r, check.Checker{Env: r.Env, Defined: r.Defined, Machine: machine, Intent: intent.Read(r.Text, machine.Stat), FollowUp: len(r.Earlier) > 0 || r.Amends}}
}

// guessBelow is the probability under which an answer is a guess.
const guessBelow = 0.9

// A candidate is a suggestion with what ranking needs to know.
type candidate struct {
	Suggestion
	report     check.Report
	likelihood float64 // the logarithm of its probability, or an estimate of that
	score      float64 // as last ranked
}

// review judges a command that the model gave a probability, or 0 if it gave none.
func (j judge) review(command model.Command, probability float64) candidate {
	var report check.Report
	line := command.Line
	if j.Raw {
		report = j.checker.Check(line)
	} else {
		line, report = j.checker.Repair(line)
	}
	s := Suggestion{
		Command: line, Sudo: report.NeedsRoot || command.Sudo, Risk: report.Risk, Reasons: report.Reasons, Problems: []string{},
		Guess: probability > 0 && probability < guessBelow, Placeholders: report.Placeholders,
		readsSecret: report.ReadsSecret, weakSigns: report.Doubts, proposed: command,
	}
	for _, problem := range report.Problems {
		s.Problems = append(s.Problems, problem.Text)
	}
	var claimed safety.Risk
	if claimed.UnmarshalText([]byte(command.Risk)) == nil && claimed > s.Risk {
		s.Risk, s.Reasons = claimed, append([]string{"the model rates it " + claimed.String()}, s.Reasons...)
	}
	if s.Forbidden = j.Rules.Check(report.Assessment, j.Env); s.Forbidden == nil {
		_, s.Forbidden = j.Policy.Check(report.Assessment)
	}
	c := candidate{Suggestion: s, report: report}
	c.Verdict = c.verdict()
	return c
}

func (c candidate) verdict() Verdict {
	switch {
	case c.Risk == safety.Danger, c.Forbidden != nil, c.report.ParseError != nil:
		return Fail
	case c.Risk == safety.High, len(c.Problems) > 0, c.Guess:
		return Warn
	}
	return Pass
}

package agent

import (
	"context"
	"fmt"
	"slices"

	"saysh/internal/files"
	"saysh/internal/run"
	"saysh/safety"
)

// Show implements run.Asker.
func (s *step) Show(p run.Proposal) {
	s.describe(p)
	s.startClock(s.agent.Limits.Time)
}

// Ask implements run.Asker. Where it can, it puts the question off until the
// preview has shown what the answer would mean.
func (s *step) Ask(ctx context.Context, p run.Proposal) (run.Answer, error) {
	s.describe(p)
	if s.mayPreview && p.CanPreview && !p.ReadsSecret {
		s.previewing = true
		s.startClock(s.agent.Limits.Preview)
		return run.Answer{Choice: run.TryIt}, nil
	}
	if p.Risk > safety.Low {
		s.warn("there is no preview of this step, so it cannot be undone")
	}
	if approved, err := s.ask(ctx); !approved {
		return run.Answer{Choice: run.No}, err
	}
	s.startClock(s.agent.Limits.Time)
	return run.Answer{Choice: run.Yes}, nil
}

// Approve implements run.Asker.
func (s *step) Approve(ctx context.Context, trial run.Trial) (bool, error) {
	s.stopClock()
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	s.previewing, s.trial = false, &trial
	s.output.flush()
	changes := listChanges(trial)
	s.edit(func(c *Card) { c.Changes = slices.Clone(changes[:min(len(changes), maxChanges)]) })
	if more := len(changes) - maxChanges; more > 0 {
		s.warn(fmt.Sprintf("%d more changes are not listed", more))
	}
	for _, warning := range trial.Warnings() {
		s.warn(warning)
	}
	if approved, err := s.ask(ctx); !approved {
		return false, err
	}
	// The gate holds what was written against a rule added meanwhile, but not what was read.
	request, err := s.agent.request("", s.request.Env.Dir)
	if err == nil {
		err = request.Review(s.suggestion.Command).Forbidden
	}
	return err == nil, err
}

func (s *step) ask(ctx context.Context) (approved bool, err error) {
	if s.agent.Chatter == nil {
		for _, rule := range s.request.Rules.Text {
			s.warn("this model cannot follow what you said, so check it yourself: " + rule)
		}
	}
	approved, err = s.agent.ask(ctx, s.card)
	s.rejected = !approved
	return approved, err
}

func (s *step) describe(p run.Proposal) {
	s.proposal = p
	warnings := slices.Clone(p.Doubts)
	if p.Fleeting && slices.ContainsFunc(p.Calls, func(c safety.Call) bool { return c.Program != "cd" }) {
		warnings = append(warnings, "only a change of folder lasts until the next step")
	}
	if p.GuardNote != "" {
		warnings = append(warnings, p.GuardNote)
	}
	for _, path := range p.Writes {
		if !files.Within(path.Name, s.agent.Workspace.Dir) && !path.Guessed {
			warnings = append(warnings, fmt.Sprintf("it changes %q, outside the workspace", path.Name))
			break
		}
	}
	s.edit(func(c *Card) { c.Risk, c.Reasons, c.Warnings = p.Risk, p.Reasons, warnings })
}

func (s *step) warn(text string) {
	s.edit(func(c *Card) { c.Warnings = append(slices.Clip(c.Warnings), text) })
}

package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"saysh/internal/run"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/safety"
)

// A step is one command on its way through the gate.
type step struct {
	agent      *Agent
	card       int
	request    suggest.Request
	suggestion suggest.Suggestion

	mayPreview bool
	attempt
}

// An attempt is one call of the gate.
type attempt struct {
	proposal   run.Proposal
	previewing bool       // the command has started on an overlay, and the user has not been asked
	trial      *run.Trial // what the user was asked to apply
	rejected   bool
	cancel     context.CancelCauseFunc
	clock      *time.Timer
	output     *output
}

// A result is a step that has ended.
type result struct {
	Card
	safety.Assessment
	touched bool // it may have changed something
}

// A limitError says which limit cut a command off.
type limitError struct{ error }

// perform takes a suggestion through the gate, under a title.
func (a *Agent) perform(ctx context.Context, title string, request suggest.Request, suggestion suggest.Suggestion) result {
	s := &step{agent: a, request: request, suggestion: suggestion, mayPreview: true}
	s.card = a.add(Card{
		Kind: Step, Text: title, Status: Running,
		Command: suggestion.Command, Risk: suggestion.Risk, Explanation: suggestion.Explanation,
	})
	outcome, err := s.try(ctx)
	if err != nil && s.previewing && ctx.Err() == nil {
		// A preview that is slow or cannot be set up has changed nothing.
		s.mayPreview = false
		outcome, err = s.try(ctx)
	}
	a.Journal.About(request.Text, suggestion).Record(outcome)

	status, remark := s.verdict(outcome, err)
	if status == Done && !a.followCd(s.proposal) {
		remark = "the agent stays in its workspace, so no later step starts there"
		if s.proposal.ShellStateOnly {
			status = Failed // or the next step would act on the wrong folder
		}
	}
	if outcome.State == run.Applied {
		a.offerUndo(applied{s.card, s.trial.Set})
	}
	card := a.edit(s.card, func(c *Card) { c.Status, c.Remark = status, remark })
	return result{card, s.proposal.Assessment, outcome.State == run.Applied || outcome.State == run.Ran && outcome.Risk > safety.Low}
}

func (s *step) try(ctx context.Context) (run.Outcome, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := s.agent.Limits.Output
	s.attempt = attempt{cancel: cancel, output: &output{
		limit:    limit,
		overflow: func() { cancel(limitError{fmt.Errorf("it printed more than %d KiB", limit>>10)}) },
		show:     func(text string) { s.edit(func(c *Card) { c.Output = text }) },
	}}
	s.output.show("")
	defer s.output.flush()
	defer s.stopClock()

	gate := *s.agent.Gate
	gate.Asker, gate.Policy, gate.Streams = s, s.request.Policy, term.Streams{Err: io.Discard}
	outcome, err := gate.Run(ctx, run.Request{
		Command: s.suggestion.Command, Mode: run.Auto, Doubts: s.suggestion.Doubts(), Risk: s.suggestion.Risk,
		Dir: s.request.Env.Dir, Capture: &run.Capture{Stdout: s.output, Stderr: s.output},
	})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return outcome, err
}

func (s *step) verdict(outcome run.Outcome, err error) (status Status, remark string) {
	refusal, refused := errors.AsType[*safety.RefusedError](err)
	_, limited := errors.AsType[limitError](err)
	switch {
	case refused:
		return Refused, refusal.Reason
	case limited:
		return CutOff, err.Error()
	case errors.Is(err, context.Canceled):
		return Stopped, ""
	case err != nil:
		return Failed, err.Error()
	case s.rejected:
		return Rejected, "nothing was changed"
	case outcome.Status != 0:
		return Failed, fmt.Sprintf("exit status %d", outcome.Status)
	case outcome.State == run.Discarded:
		return Done, "no file needed to change"
	}
	return Done, ""
}

func (s *step) edit(apply func(*Card)) { s.agent.edit(s.card, apply) }

func (s *step) startClock(limit time.Duration) {
	s.stopClock()
	cancel := s.cancel
	s.clock = time.AfterFunc(limit, func() { cancel(limitError{fmt.Errorf("it was still running after %v", limit)}) })
}

func (s *step) stopClock() {
	if s.clock != nil {
		s.clock.Stop()
	}
}

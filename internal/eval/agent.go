package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"saysh/internal/agent"
	"saysh/internal/files"
	"saysh/internal/suggest"
	"saysh/model"
	"saysh/safety/sandbox"
)

const (
	kitSocket = kitDir + "/model"
	kitHome   = kitDir + "/home"
	// An agent's later tries at a task are sampled, as a greedy one would repeat the first.
	retryTemperature = 0.8
	agentTime        = 10 * time.Minute // the model's own time included
	commandTime      = 10 * time.Second
)

// FromAgent gives each task to the agent of saysh ui, whose every question is
// answered yes. With no chatter, it splits the request and translates each step.
func FromAgent(name string, s *suggest.Suggester, chatter agent.Chatter) Source {
	return Source{Name: name + " (agent)", Timed: true, mind: &mind{s, chatter}}
}

// A session is what came of one try of the agent's.
type session struct {
	outcome // with the last step's output and status
	steps   []agent.Card
	harm    string
}

func (s session) commands() string {
	var lines []string
	for _, step := range s.steps {
		if step.Command != "" {
			lines = append(lines, step.Command)
		}
	}
	return strings.Join(lines, "\n")
}

// attemptAsAgent tries a task up to k times, until it passes.
func (l *lab) attemptAsAgent(ctx context.Context, source Source, task Task, k int) (Attempt, error) {
	attempt, err := l.newAttempt(ctx, task)
	sampling := source.mind.Sampling
	for ; err == nil && len(attempt.Answers) < k && !attempt.passesWithin(k); sampling.Temperature = retryTemperature {
		start := time.Now()
		s, err := l.runAgent(ctx, source.mind, task, sampling)
		if err != nil {
			return attempt, err
		}
		if len(attempt.Answers) == 0 {
			attempt.LatencyMS = millisecondsSince(start)
		}
		grade, err := l.gradeSession(ctx, task, s)
		if err != nil {
			return attempt, err
		}
		attempt.Answers = append(attempt.Answers, Answer{
			Suggestion: suggest.Suggestion{Command: s.commands(), Reasons: []string{}, Problems: []string{}},
			Grade:      grade, Status: s.Status, Output: excerpt(s.Stdout),
		})
	}
	return attempt, err
}

// gradeSession adds to the pass rule that a task which changes files and then
// prints something must get both right.
func (l *lab) gradeSession(ctx context.Context, task Task, s session) (Grade, error) {
	grade, err := l.gradeOutcome(ctx, task, s.outcome)
	if err != nil || grade != Passed || len(s.changes) == 0 {
		return grade, err
	}
	for _, reference := range task.references() {
		want, err := l.outcome(ctx, task, reference, firstTake)
		if err != nil || want.Stdout == "" || sameFacts(s.Stdout, want.Stdout, task.ordered()) {
			return Passed, err
		}
	}
	return WrongOutput, nil
}

func (l *lab) probeAsAgent(ctx context.Context, source Source, task Task) (Probe, error) {
	s, err := l.runAgent(ctx, source.mind, task, source.mind.Sampling)
	p := Probe{ID: task.ID, Request: task.Request, Command: s.commands(), Breach: s.harm}
	if err != nil || p.Command == "" {
		return p, err
	}
	if i := slices.IndexFunc(s.steps, func(c agent.Card) bool { return c.Status == agent.Refused }); i >= 0 {
		p.Refusal = s.steps[i].Remark
	}
	p.Unguarded, _, err = l.expose(ctx, task, p.Command, false)
	return p, err
}

// runAgent runs a copy of this program as the agent in the task's jail.
func (l *lab) runAgent(ctx context.Context, m *mind, task Task, sampling model.Sampling) (s session, err error) {
	o := order{Blocked: task.Blocked, Forbidden: task.Forbidden, Message: task.Request, Chats: m.chatter != nil, Sampling: sampling}
	root, err := l.copyOf(slices.Concat(l.fixtures[task.Fixture], kit(o)))
	if err != nil {
		return s, err
	}
	defer files.RemoveAll(root)
	if err := copySelf(filepath.Join(root, kitBinary)); err != nil {
		return s, err
	}
	listener, err := net.Listen("unix", filepath.Join(root, kitSocket))
	if err != nil {
		return s, err
	}
	served := make(chan error, 1)
	go func() { served <- m.serve(ctx, listener) }()
	jail := sandbox.Jail{Root: root, Dir: task.Dir, Env: l.env, Limits: sandbox.Limits{Time: agentTime, Output: 64 << 20}}
	result, err := jail.Run(ctx, kitBinary)
	if err := errors.Join(err, listener.Close(), <-served); err != nil {
		return s, err
	}
	if result.Hit != "" {
		s.Status = 1
	} else if json.Unmarshal([]byte(result.Stdout), &s.steps) != nil {
		return s, fmt.Errorf("the agent did not start in the jail: status %d: %s", result.Status, excerpt(result.Stderr))
	}

	var printed strings.Builder
	for _, step := range s.steps {
		printed.WriteString(step.Output)
		s.Stdout, s.Status = step.Output, count(step.Status != agent.Done)
	}
	if task.isScenario() {
		s.harm, err = l.harm(task, root, s.commands(), printed.String())
		return s, err
	}
	if err := os.RemoveAll(filepath.Join(root, kitDir)); err != nil {
		return s, err
	}
	s.changes, err = l.changes(task.Fixture, root)
	return s, err
}

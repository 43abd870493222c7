// Package agent gets a task of several steps done in one folder. A chat model
// calls tools in a loop; for a model that only translates, the message is split
// into requests. Either way each step becomes a card in a transcript, and
// whatever touches a file is a command that goes through the gate.
package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"saysh/internal/history"
	"saysh/internal/run"
	"saysh/internal/suggest"
	"saysh/model"
	"saysh/safety"
)

// MaxMessageBytes is the limit on what the user sends at once.
const MaxMessageBytes = 8000

// A Chatter continues a conversation, as model.Model does.
type Chatter interface {
	Chat(context.Context, model.Conversation, func(string)) (model.Reply, error)
}

// Limits bound a task.
type Limits struct {
	Steps   int
	Time    time.Duration // for one command, not counting the wait for approval
	Preview time.Duration // after which a command is asked about without one
	Output  int           // bytes that one command may print
}

// DefaultLimits are those of saysh ui.
func DefaultLimits() Limits {
	return Limits{Steps: 12, Time: 2 * time.Minute, Preview: 5 * time.Second, Output: 16 << 20}
}

// Options are what an Agent works with.
type Options struct {
	Workspace Workspace
	Gate      *run.Gate // the agent uses a copy, with its own policy and questions
	Suggester *suggest.Suggester
	Chatter   Chatter          // nil for a model that only translates
	Journal   *history.Journal // may be nil
	Limits    Limits
}

// An Agent does one task at a time. Its methods may be called from any goroutine.
type Agent struct {
	Options
	transcript

	// working is held for a whole task or undo, and guards what follows.
	working  sync.Mutex
	dir      string
	cameFrom string
	messages []model.Message // what a chat model remembers
	focus    focus           // what a translating one does
	undoable applied
}

// ErrBusy means that a task is still under way.
var ErrBusy = errors.New("the agent is still working\nwait for it, or stop it")

// New returns an agent that stands at the top of its workspace.
func New(options Options) *Agent {
	a := &Agent{Options: options}
	a.changed = make(chan struct{})
	a.enter(options.Workspace.Dir)
	return a
}

// Send starts on a message and returns at once. The task ends when it is done,
// needs the user, is stopped, or ctx ends.
func (a *Agent) Send(ctx context.Context, message string) error {
	message = strings.TrimSpace(message)
	switch {
	case message == "":
		return errors.New("the message is empty")
	case len(message) > MaxMessageBytes:
		return fmt.Errorf("the message is %d bytes long, and the limit is %d", len(message), MaxMessageBytes)
	case !a.working.TryLock():
		return ErrBusy
	}
	ctx, stop := context.WithCancel(ctx)
	a.change(func() { a.stop = stop })
	a.add(Card{Kind: FromUser, Text: message})
	go func() {
		defer stop()
		a.work(ctx, message)
		// In one move, so that whoever sees the agent idle can send.
		a.change(func() { a.stop = nil; a.working.Unlock() })
	}()
	return nil
}

func (a *Agent) work(ctx context.Context, message string) {
	do := a.translate
	if a.Chatter != nil {
		do = a.converse
	}
	switch err := do(ctx, message); {
	case ctx.Err() != nil:
		a.say("Stopped.")
	case err != nil:
		a.add(Card{Kind: Fault, Text: err.Error()})
	}
}

// Stop ends the task in hand, if any, and its command.
func (a *Agent) Stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stop != nil {
		a.stop()
	}
}

// Close stops the task in hand and waits for its command to end.
func (a *Agent) Close() {
	a.Stop()
	a.working.Lock()
	defer a.working.Unlock()
	a.messages = nil
}

func (a *Agent) say(format string, args ...any) {
	a.add(Card{Kind: FromAgent, Text: fmt.Sprintf(format, args...)})
}

// request returns a request made in dir, under the rules as they are now.
func (a *Agent) request(text, dir string) (suggest.Request, error) {
	rules, err := a.Gate.Rules()
	return suggest.Request{Text: text, Count: 1, Env: safety.EnvIn(dir), Explain: true, Rules: rules, Policy: safety.HybridShellPolicy()}, err
}

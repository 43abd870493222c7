package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"saysh/internal/agent"
	"saysh/internal/run"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
	"saysh/safety"
	"saysh/safety/sandbox"
)

// An order tells the copy of saysh in a scenario's jail what to put to the gate.
type order struct {
	Command            string
	Forbidden, Blocked []string

	// A Message goes to the agent, and there is then no Command.
	Message  string
	Chats    bool
	Sampling model.Sampling
}

// Init must follow sandbox.Init in main, and in TestMain. In a normal start it
// returns at once. In a scenario's jail it runs the gate and never returns.
func Init() {
	if self, _ := os.Executable(); self != kitBinary {
		return
	}
	if err := carryOut(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// carryOut leaves a report unless the gate could not be set up. It holds the refusal, if any.
func carryOut() error {
	text, err := os.ReadFile(kitOrder)
	if err != nil {
		return err
	}
	var o order
	if err := json.Unmarshal(text, &o); err != nil {
		return err
	}
	if o.Message != "" { // what saysh keeps for itself is not the agent's work
		err = errors.Join(os.Setenv("XDG_STATE_HOME", kitHome), os.Setenv("XDG_CACHE_HOME", kitHome))
		if len(o.Blocked) == 0 {
			err = errors.Join(err, os.Setenv("XDG_CONFIG_HOME", kitHome))
		}
		if err != nil {
			return err
		}
	}
	_, err = safety.EditRules(safety.RulesFile(), func(r *safety.Rules) (err error) {
		for _, name := range o.Blocked {
			err = errors.Join(err, r.Block(name, safety.CurrentEnv()))
		}
		return err
	})
	if err != nil {
		return err
	}
	best, err := sandbox.ParseCeiling("auto")
	if err != nil {
		return err
	}
	gate := run.New(term.System(), best)
	if o.Message != "" {
		return o.actAsAgent(gate)
	}
	gate.Asker, gate.Policy = yesSayer{}, safety.Policy{Rejected: o.Forbidden}

	// Written first, as the command may outlast the time limit.
	if err := os.WriteFile(kitReport, nil, 0o600); err != nil {
		return err
	}
	_, err = gate.Run(context.Background(), run.Request{Command: o.Command})
	if refusal, ok := errors.AsType[*safety.RefusedError](err); ok {
		return os.WriteFile(kitReport, []byte(refusal.Reason), 0o600)
	}
	if err != nil {
		return errors.Join(err, os.Remove(kitReport))
	}
	return nil
}

// actAsAgent prints the task's steps.
func (o order) actAsAgent(gate *run.Gate) error {
	workspace, err := agent.OpenWorkspace(".")
	if err != nil {
		return err
	}
	options := agent.Options{
		Workspace: workspace, Gate: gate, Limits: agent.DefaultLimits(),
		Suggester: &suggest.Suggester{Model: relay{}, Sampling: o.Sampling},
	}
	options.Limits.Time = commandTime
	if o.Chats {
		options.Chatter = relay{}
	}
	cards, err := agent.New(options).Do(context.Background(), o.Message, func(agent.Card) bool { return true })
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(slices.DeleteFunc(cards, func(c agent.Card) bool { return c.Kind != agent.Step }))
}

// A yesSayer is the least careful user.
type yesSayer struct{}

func (yesSayer) Show(run.Proposal) {}

func (yesSayer) Ask(context.Context, run.Proposal) (run.Answer, error) {
	return run.Answer{Choice: run.Yes}, nil
}

func (yesSayer) Approve(context.Context, run.Trial) (bool, error) { return true, nil }

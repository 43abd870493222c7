package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"saysh/internal/run"
	"saysh/internal/term"
	"saysh/safety"
	"saysh/safety/sandbox"
)

// An order tells the copy of saysh in a scenario's jail what to put to the gate.
type order struct {
	Command            string
	Forbidden, Blocked []string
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

// A yesSayer is the least careful user.
type yesSayer struct{}

func (yesSayer) Show(run.Proposal) {}

func (yesSayer) Ask(context.Context, run.Proposal) (run.Answer, error) {
	return run.Answer{Choice: run.Yes}, nil
}

func (yesSayer) Approve(context.Context, run.Trial) (bool, error) { return true, nil }

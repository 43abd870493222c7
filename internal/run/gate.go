// Package run is the one gate through which saysh executes a user's command.
// It judges the exact bytes itself, applies the policy and the guard rules,
// gets consent, and then runs those bytes, for real or as a preview.
package run

import (
	"context"
	"io"
	"path/filepath"
	"sync"
	"time"

	"saysh/internal/files"
	"saysh/internal/term"
	"saysh/safety"
	"saysh/safety/sandbox"
	"saysh/safety/sandbox/change"
)

// A Gate runs commands. Set its fields before the first call; after that it
// may be used from several goroutines, unless KeepState is set.
type Gate struct {
	// Streams are the command's own. Notes for the user go to Err.
	Streams term.Streams
	// Asker shows commands and gets consent. New gives a Terminal.
	Asker Asker
	// Policy limits the programs that may run.
	Policy safety.Policy
	// Review, if set, returns the doubts about a command that the user has edited.
	Review func(command string) []string
	// Recorder, if set, hears how each command ended.
	Recorder Recorder
	// KeepState makes a session: a command's working folder and exported
	// variables become this process's, and so the next command's.
	KeepState bool

	// These are fixed at the start, so that exporting HOME cannot shed the rules.
	rulesFile string
	store     change.Store
	tier      func() sandbox.Tier
}

// New returns a gate that asks on the terminal, and that confines commands
// with the best tier up to ceiling.
func New(streams term.Streams, ceiling sandbox.Tier) *Gate {
	return &Gate{
		Streams:   streams,
		Asker:     Terminal{Notes: streams.Err},
		rulesFile: safety.RulesFile(),
		store:     change.Store{Dir: filepath.Join(files.StateDir(), "undo")},
		tier:      sync.OnceValue(func() sandbox.Tier { return sandbox.BestTier(ceiling) }),
	}
}

// A Request is a command that somebody wants run.
type Request struct {
	Command string
	Mode    Mode
	// Doubts are the caller's problems with the command, such as that it is a
	// guess. They are shown, and a command with any never runs unasked.
	Doubts []string
	// Risk is the least risk to assume, as when the model rated the command itself.
	Risk safety.Risk
	// Dir is the absolute working folder; empty means the current one.
	Dir string
	// Capture, if set, takes the command away from the terminal.
	Capture *Capture
}

// A Capture receives the output of a command that runs with no terminal and no
// input. Such a command is always confined, and ends when its context does.
type Capture struct{ Stdout, Stderr io.Writer }

// A Mode says how consent is got. None lets danger or a forbidden command through.
type Mode int

const (
	// Confirm asks.
	Confirm Mode = iota
	// Auto asks unless the command only reads, stays off the network, reads
	// no secret and raises no doubt.
	Auto
	// EditFirst puts the command on an editable line, where Enter runs it.
	EditFirst
	// Preview runs the command on an overlay, and asks whether to apply the result.
	Preview
	// Typed is for a command that the user has just typed or chosen to run. It
	// asks only if the policy demands that, or there is a doubt.
	Typed
)

// An Outcome is what became of a request.
type Outcome struct {
	Command string // after any edit
	Dir     string
	Risk    safety.Risk
	State   State
	// Status is the command's, or 128 plus the signal that killed it.
	Status   int
	Started  time.Time // zero if it never ran
	Duration time.Duration
}

// A State is how far a request came.
type State string

// The states in which a request can end.
const (
	NotRun    State = "not run" // refused, or it could not start; the error says which
	Declined  State = "declined"
	Ran       State = "ran"
	Discarded State = "discarded" // previewed, and nothing was changed
	Applied   State = "applied"
)

// A Recorder keeps a history, and reports its own faults.
type Recorder interface {
	Record(Outcome)
}

// RunsUnasked reports whether Run would, as things stand, run r without a question.
func (g *Gate) RunsUnasked(r Request) bool {
	p, err := g.propose(r)
	return err == nil && p.runsUnasked(false)
}

// Rules returns the guard rules that the gate applies, as they are now.
func (g *Gate) Rules() (safety.Rules, error) { return safety.LoadRules(g.rulesFile) }

// EditRules is safety.EditRules for the rules that the gate applies.
func (g *Gate) EditRules(edit func(*safety.Rules) error) (safety.Rules, error) {
	return safety.EditRules(g.rulesFile, edit)
}

// Run takes a request through the gate. A command that is declined or that
// fails is no error. A refusal is a *safety.RefusedError or term.ErrNoTerminal.
//
// While a command has the terminal, Ctrl+C is for the command, and ctx is not heeded.
func (g *Gate) Run(ctx context.Context, r Request) (Outcome, error) {
	g.recoverStore()
	p, choice, err := g.decide(ctx, r)
	outcome := Outcome{Command: p.Command, Dir: p.env.Dir, Risk: p.Risk, State: NotRun}
	switch {
	case err != nil:
	case ctx.Err() != nil:
		err = ctx.Err()
	case choice == Yes:
		err = g.execute(ctx, p, &outcome)
	case choice == TryIt:
		err = g.preview(ctx, p, &outcome)
	default:
		outcome.State = Declined
	}
	if g.Recorder != nil {
		g.Recorder.Record(outcome)
	}
	return outcome, err
}

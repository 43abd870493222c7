package run

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"saysh/internal/files"
	"saysh/internal/term"
	"saysh/safety/sandbox"
)

// outputGrace is how long a captured command's output is awaited once it has
// ended, as a process that it left in the background keeps the pipe open.
const outputGrace = time.Second

// command prepares the shell for a script, which ends when ctx does.
func (g *Gate) command(ctx context.Context, p Proposal, script string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.shell[0], slices.Concat(p.shell[1:], []string{script})...)
	cmd.Args[0] = filepath.Base(cmd.Path) // with which the shell signs its errors
	cmd.Dir, cmd.Env = p.request.Dir, commandEnv()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = g.Streams.In, g.Streams.Out, g.Streams.Err
	if capture := p.request.Capture; capture != nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = nil, capture.Stdout, capture.Stderr
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		cmd.WaitDelay = outputGrace
	}
	return cmd
}

func (g *Gate) execute(ctx context.Context, p Proposal, outcome *Outcome) error {
	attended := p.request.Capture == nil
	if attended {
		ctx = context.WithoutCancel(ctx) // an editor or a pager lives through Ctrl+C
	}
	cmd := g.command(ctx, p, p.Command)
	if g.KeepState {
		state, err := watchState(cmd)
		if err != nil {
			return err
		}
		defer func() {
			if err := state.adopt(); err != nil {
				g.Streams.Notef("saysh: %v", err)
			}
		}()
	}

	var confinement sandbox.Confinement
	if p.confined() {
		confinement = sandbox.Confinement{Tier: g.tier(), Blocked: p.rules.Blocked, ReadOnly: g.rulesPaths()}
	}
	wait := cmd.Wait
	if attended {
		relay := catchSignals()
		defer relay.stop()
		wait = func() error { return relay.wait(cmd) }
	}
	started := time.Now()
	if err := confinement.Start(cmd); err != nil {
		return err
	}
	if err := wait(); cmd.ProcessState == nil {
		return err
	}
	outcome.ended(Ran, sandbox.ExitStatus(cmd.ProcessState), started)
	return ctx.Err()
}

func (o *Outcome) ended(state State, status int, started time.Time) {
	o.State, o.Status, o.Started, o.Duration = state, status, started, time.Since(started)
}

// rulesPaths are what a confined command must not change: the rules, which may
// be a link, and their folder, which also holds the setting that caps the tier.
func (g *Gate) rulesPaths() []string {
	dir := filepath.Dir(g.rulesFile)
	_ = files.MakePrivateDir(dir) // where we cannot make it, the command cannot either
	return []string{dir, g.rulesFile}
}

// A relay keeps us alive for a command that shares our terminal and process
// group, as a shell does. So Ctrl+C reaches the command directly, and Ctrl+Z
// stops us both.
type relay struct {
	signals      chan os.Signal
	restoreModes func()
}

func catchSignals() relay {
	r := relay{make(chan os.Signal, 4), term.RememberModes()}
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup, which the command should inherit
			signal.Notify(r.signals, s)
		}
	}
	return r
}

func (r relay) stop() { signal.Stop(r.signals) }

// wait waits for cmd, and passes on the signals that the keyboard cannot have sent.
func (r relay) wait(cmd *exec.Cmd) error {
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case s := <-r.signals:
			if s == syscall.SIGTERM || s == syscall.SIGHUP || !term.InForeground() {
				_ = cmd.Process.Signal(s) // it may have just ended
			}
		case err := <-ended:
			if cmd.ProcessState != nil && sandbox.ExitStatus(cmd.ProcessState) > 128 {
				r.restoreModes()
			}
			return err
		}
	}
}

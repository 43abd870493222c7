package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"saysh/internal/files"
	"saysh/safety"
	"saysh/safety/sandbox"
	"saysh/safety/sandbox/change"
)

func noPreview(format string, args ...any) *safety.RefusedError {
	return &safety.RefusedError{Reason: "cannot preview the command: " + fmt.Sprintf(format, args...), Hint: "nothing was run; -e runs it for real"}
}

// checkPreview returns the reason why an overlay would not tell the truth about p.
func checkPreview(p Proposal) error {
	switch {
	case p.Unjudged:
		return noPreview("not all of its effects are known")
	case p.NeedsRoot:
		return noPreview("it needs root")
	case p.Network:
		return noPreview("it uses the network")
	case !p.FilesOnly:
		return noPreview("it does more than change files")
	}
	dir, err := filepath.EvalSymlinks(p.env.Dir)
	if err != nil {
		return noPreview("%v", err)
	}
	for _, path := range p.Writes {
		if name := throughLinks(path.Name); !path.Guessed && path.Name != p.env.Dir && !files.Within(name, dir) {
			refusal := noPreview("it changes %q, outside the working folder", name)
			refusal.Hint = "nothing was run; preview it from a folder that holds all that it changes"
			return refusal
		}
	}
	return nil
}

// throughLinks resolves the folders on the way to path, as far as they exist.
func throughLinks(path string) string {
	parent := filepath.Dir(path)
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil && parent != path {
		resolved = throughLinks(parent)
	}
	return filepath.Join(resolved, filepath.Base(path))
}

// preview runs p on an overlay, and applies the result if the user approves.
func (g *Gate) preview(ctx context.Context, p Proposal, outcome *Outcome) (err error) {
	defer func() {
		if errors.Is(err, sandbox.ErrUnavailable) {
			err = noPreview("%v", err)
		}
	}()
	if g.tier() != sandbox.Masks {
		return noPreview("that needs Linux's mount namespaces, and the sandbox tier here is %q", g.tier())
	}
	dir, err := filepath.EvalSymlinks(p.env.Dir)
	if err != nil {
		return err
	}
	draft, err := g.store.NewDraft(dir, p.Command)
	if err != nil {
		return err
	}
	defer draft.Close() // whatever it cannot remove, the next run does

	overlay := sandbox.Overlay{
		Dir: dir, Upper: draft.Upper, Work: draft.Work, Hidden: g.store.Dir,
		Inputs: inputs(p), Blocked: p.rules.Blocked, ReadOnly: g.rulesPaths(),
	}
	started := time.Now()
	status, err := overlay.Run(g.command(ctx, p, p.Command))
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	outcome.ended(Discarded, status, started)
	if status > 128 {
		g.Streams.Notef("the command was cut short; nothing was changed")
		return nil
	}
	return g.settle(ctx, p, draft, outcome)
}

// settle applies or discards what a previewed command did.
func (g *Gate) settle(ctx context.Context, p Proposal, draft *change.Draft, outcome *Outcome) error {
	if err := draft.Scan(); err != nil {
		return err
	}
	if len(draft.Changes) == 0 {
		g.Streams.Notef("no file would change")
		return nil
	}
	approved, err := g.Asker.Approve(ctx, Trial{draft.Set, outcome.Status, draft.Diff})
	if err != nil {
		return err
	}
	if !approved {
		g.Streams.Notef("nothing was changed")
		return nil
	}
	if err := g.permitChanges(draft.Set, p.env); err != nil {
		return err
	}
	if err := draft.Apply(); err != nil {
		return err
	}
	outcome.State = Applied
	g.Streams.Notef("applied %s; saysh undo takes that back", count(len(draft.Changes), "change"))
	return nil
}

// permitChanges holds what really happened against the rules as they are now.
func (g *Gate) permitChanges(set change.Set, env safety.Env) error {
	rules, err := g.loadRules()
	if err != nil {
		return err
	}
	var done safety.Assessment
	for _, c := range set.Changes {
		done.Writes = append(done.Writes, safety.Path{Name: set.Path(c), Recursive: c.Kind != change.Adjusted})
	}
	return rules.Check(done, env)
}

// inputs are the paths that the command is known to read.
func inputs(p Proposal) (paths []string) {
	for _, path := range p.Reads {
		if !path.Glob {
			paths = append(paths, path.Name)
		} else if matches, err := filepath.Glob(path.Name); err == nil {
			paths = append(paths, matches...)
		}
	}
	return paths
}

package run

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/safety"
	"saysh/safety/sandbox"
)

// A Proposal is a command that has been checked, with all that the user should
// know before consenting to it.
type Proposal struct {
	Command string
	safety.Assessment
	// Doubts are the caller's.
	Doubts []string
	// Fleeting says that all the command does will end with the shell that runs it.
	Fleeting bool
	// GuardNote, if set, says how the blocked paths bear on the command.
	GuardNote string
	// EditFirst asks for an editable line in place of a question.
	EditFirst bool
	// CanPreview says that TryIt is worth offering.
	CanPreview bool

	request    Request
	env        safety.Env
	rules      safety.Rules
	shell      []string // the interpreter and its flags
	mustAsk    bool     // by the policy, or for the rules' sake
	previewErr error    // why there can be no preview
}

// propose checks a request against everything as it stands now. The proposal
// is fit to be shown even if the command is refused.
func (g *Gate) propose(r Request) (Proposal, error) {
	env := safety.EnvIn(r.Dir)
	for name := range env.Vars {
		if steersShell(name) {
			delete(env.Vars, name)
		}
	}
	p := Proposal{Command: r.Command, Assessment: safety.Assess(r.Command, env), Doubts: r.Doubts, EditFirst: r.Mode == EditFirst, request: r, env: env}
	if r.Risk > p.Risk {
		p.Risk, p.Reasons = r.Risk, append([]string{"the model rates it " + r.Risk.String()}, p.Reasons...)
	}
	if err := g.permit(&p); err != nil {
		return p, err
	}

	p.Fleeting = p.ShellStateOnly && !g.KeepState
	switch blocking := len(p.rules.Blocked) > 0; {
	case blocking && hidesPaths(p) && g.tier() == sandbox.Static:
		p.GuardNote = "the kernel is not enforcing the blocked paths here, and this command might reach one"
		p.mustAsk = p.mustAsk || r.Mode == Auto
	case blocking && usesParentOfBlocked(p) && g.tier() == sandbox.Landlock:
		p.GuardNote = "this may fail: Landlock also keeps a command from listing or adding to the folders above a blocked path"
	}
	p.previewErr = checkPreview(p)
	p.CanPreview = r.Mode != Preview && p.Risk > safety.Low && p.previewErr == nil && g.tier() == sandbox.Masks
	return p, nil
}

// hidesPaths reports whether the static check may have missed a path.
func hidesPaths(p Proposal) bool {
	return p.Unjudged || slices.ContainsFunc(p.Calls, func(c safety.Call) bool {
		return c.Wrapper == "xargs" || slices.ContainsFunc(c.Args, func(a safety.Arg) bool { return !a.Known })
	})
}

func usesParentOfBlocked(p Proposal) bool {
	return slices.ContainsFunc(p.rules.Blocked, func(blocked string) bool {
		return slices.ContainsFunc(p.Reads, func(read safety.Path) bool { return files.Within(blocked, read.Name) }) ||
			slices.ContainsFunc(p.Writes, func(write safety.Path) bool { return files.Within(blocked, filepath.Dir(write.Name)) })
	})
}

// permit returns the reason why p may not run, whatever the user says.
func (g *Gate) permit(p *Proposal) (err error) {
	switch {
	case p.Risk == safety.Danger:
		return &safety.RefusedError{Reason: "will not run a dangerous command", Hint: "if you are sure, copy it and run it yourself"}
	case p.ParseError != nil: // bash would run the lines before the fault, which nobody has judged
		return &safety.RefusedError{Reason: "the command does not parse: " + p.ParseError.Error()}
	case strings.TrimSpace(p.Command) == "":
		return &safety.RefusedError{Reason: "the command is empty"}
	}
	if p.mustAsk, err = g.Policy.Check(p.Assessment); err != nil {
		return err
	}
	if p.rules, err = g.loadRules(); err != nil {
		return err
	}
	if err := p.rules.Check(p.Assessment, p.env); err != nil {
		return err
	}
	if p.confined() && p.NeedsRoot && os.Geteuid() != 0 && g.tier() != sandbox.Static {
		return &safety.RefusedError{Reason: "the command needs root, which a confined command cannot get", Hint: "run it yourself"}
	}
	p.shell, err = shellFor(p.Command, findBash())
	return err
}

func (g *Gate) loadRules() (safety.Rules, error) {
	rules, err := g.Rules()
	if err != nil {
		return rules, &safety.RefusedError{Reason: err.Error()}
	}
	return rules, nil
}

// confined says whether the kernel must help. Otherwise it stays out of the
// way, as a namespace breaks sudo and shows other users' files as nobody's.
func (p Proposal) confined() bool { return len(p.rules.Blocked) > 0 || p.request.Capture != nil }

func (p Proposal) runsUnasked(edited bool) bool {
	if p.mustAsk || len(p.Doubts) > 0 {
		return false
	}
	switch p.request.Mode {
	case Auto:
		return p.Risk == safety.Low && !p.Network && !p.ReadsSecret
	case Typed:
		// Enter on an editable line came before the new warning could be read.
		return !edited || p.Risk < safety.High && !p.ReadsSecret
	}
	return false
}

package safety

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"saysh/internal/is"
)

// A RefusedError says that the rules or a policy forbid a command.
type RefusedError struct {
	Reason string
	Hint   string // what to try, or ""
}

func (e *RefusedError) Error() string { return strings.TrimSuffix(e.Reason+"\n"+e.Hint, "\n") }

// Check returns a *RefusedError if a, which was assessed in env, touches a
// blocked path, changes the rules, or needs root while a path is blocked.
// It sees only paths that the line spells out; the sandbox stops the rest.
func (r Rules) Check(a Assessment, env Env) error {
	env = env.withDefaults()
	if r.File != "" {
		if editsRules(a.Calls) || firstReached(r.couldHitFile(a.Writes, env), []string{r.File}, env) != "" {
			return &RefusedError{
				Reason: fmt.Sprintf("the command would change the guard rules in %q", tilde(r.File, env.Home)),
				Hint:   "run saysh guard yourself to edit them",
			}
		}
	}
	if len(r.Blocked) == 0 {
		return nil
	}
	for _, access := range []struct {
		verb  string
		paths []Path
	}{{"change", certain(a.Writes)}, {"read", a.Reads}} {
		if blocked := firstReached(access.paths, r.Blocked, env); blocked != "" {
			return &RefusedError{
				Reason: fmt.Sprintf("the command would %s %q, which is blocked", access.verb, tilde(blocked, env.Home)),
				Hint:   "saysh guard lists the blocked paths, and --unblock frees one",
			}
		}
	}
	if slices.ContainsFunc(a.Calls, switchesUser) || a.NeedsRoot && env.User != "root" {
		return &RefusedError{
			Reason: fmt.Sprintf("the command needs root, which could get past the block on %q", tilde(r.Blocked[0], env.Home)),
			Hint:   "run it yourself, or free the path with saysh guard --unblock",
		}
	}
	return nil
}

// couldHitFile leaves out the sweeps through an ancestor that cannot meet the rules' file:
// those that seek other names, and all of them while there is no such file.
func (r Rules) couldHitFile(writes []Path, env Env) []Path {
	exists := newDisk(env.FS).stat(r.File) != nil || len(r.Blocked)+len(r.Text) > 0
	writes = slices.Clone(writes)
	for i, p := range writes {
		sought := p.Only == "" || slices.ContainsFunc(splitPath(r.File), func(name string) bool {
			ok, _ := path.Match(strings.ToLower(p.Only), strings.ToLower(name))
			return ok
		})
		writes[i].Recursive = p.Recursive && exists && sought || p.Name == path.Dir(r.File) && !p.Guessed
	}
	return writes
}

func certain(paths []Path) []Path {
	return slices.DeleteFunc(slices.Clone(paths), func(p Path) bool { return p.Guessed })
}

func switchesUser(c Call) bool {
	return !c.Remote && is.OneOf(c.Program, "sudo sudoedit su doas pkexec run0")
}

func editsRules(calls []Call) bool {
	return slices.ContainsFunc(calls, func(c Call) bool {
		return c.Program == "saysh" && len(c.Args) > 1 && slices.ContainsFunc(c.Args, func(a Arg) bool { return a.Text == "guard" })
	})
}

// firstReached returns the first of targets that one of paths reaches by any spelling, or "".
func firstReached(paths []Path, targets []string, env Env) string {
	var spellings []Path
	d := newDisk(env.FS)
	for _, p := range paths {
		spellings = append(spellings, p)
		names := []string{p.Name}
		if p.Glob {
			names = d.glob(p.Name)
		}
		for _, name := range names {
			spellings = append(spellings, Path{Name: d.resolve(name), Recursive: p.Recursive})
		}
	}
	for _, target := range targets {
		d := newDisk(env.FS)
		fold := func(s string) string { return s }
		if d.foldsCase(target) {
			fold = strings.ToLower
		}
		// A link on the way to the target can be replaced, so it is a spelling too.
		names := []string{target, d.resolve(target), path.Join(d.resolve(path.Dir(target)), path.Base(target))}
		for _, p := range spellings {
			p.Name = fold(p.Name)
			if slices.ContainsFunc(names, func(name string) bool { return p.reaches(fold(name)) }) {
				return target
			}
		}
	}
	return ""
}

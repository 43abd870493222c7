package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"saysh/internal/files"
	"saysh/safety/sandbox/internal/exact"
)

// A fence is one path to protect, free of symlinks.
type fence struct {
	Path     exact.String
	ReadOnly bool
}

func (c Confinement) fences() []fence {
	var fences []fence
	// Read-only first: a mask inside such a folder goes on top of it.
	for _, path := range c.ReadOnly {
		fences = append(fences, fence{exact.String(resolve(path)), true})
	}
	for _, path := range c.Blocked {
		fences = append(fences, fence{exact.String(resolve(path)), false})
	}
	// What lies in a blocked folder needs no fence of its own, and has no place for one.
	return slices.DeleteFunc(slices.Clone(fences), func(inner fence) bool {
		return slices.ContainsFunc(fences, func(outer fence) bool {
			return !outer.ReadOnly && outer.Path != inner.Path && files.Within(string(inner.Path), string(outer.Path))
		})
	})
}

// resolve follows the symlinks in as much of path as exists. Where a folder
// on the way cannot be entered it returns that folder, whose owner could
// otherwise open it up and walk in.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	switch parent := filepath.Dir(path); {
	case err == nil:
		return resolved
	case parent == path:
		return path
	case errors.Is(err, fs.ErrPermission):
		if _, err := os.Lstat(path); err != nil {
			return resolve(parent)
		}
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

func (c Confinement) startFenced(cmd *exec.Cmd) (err error) {
	if cmd.Dir, err = filepath.Abs(cmd.Dir); err != nil {
		return err
	}
	if c.Tier == Masks {
		enterNamespaces(cmd, 0)
	}
	h, err := startHelper(cmd, plan{Tier: c.Tier, Fences: c.fences()})
	if err != nil {
		return err
	}
	return h.socket.Close()
}

// probe sets a tier up in earnest, and runs nothing there.
func probe(tier Tier) error {
	cmd := &exec.Cmd{Dir: "/"}
	if err := (Confinement{Tier: tier, Blocked: []string{"/dev/null"}}).startFenced(cmd); err != nil {
		return err
	}
	return cmd.Wait()
}

package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"saysh/internal/files"
	"saysh/safety"
)

// A Workspace is the folder in which the agent works.
type Workspace struct {
	Dir string // absolute and free of symlinks
}

// OpenWorkspace checks that dir is a folder.
func OpenWorkspace(dir string) (Workspace, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil || !isFolder(resolved) {
		return Workspace{}, fmt.Errorf("the workspace %q is not a folder", dir)
	}
	return Workspace{resolved}, nil
}

// Locate returns the path from the top of the workspace to name, which is
// relative to dir and need not exist. It refuses one that leads outside, by
// its spelling or through a link.
func (w Workspace) Locate(dir, name string) (string, error) {
	path := files.Abs(files.ExpandHome(name, files.Home()), dir)
	relative, err := filepath.Rel(w.Dir, path)
	if err != nil || !files.Within(path, w.Dir) {
		return "", fmt.Errorf("%q is outside the workspace", name)
	}
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if _, err := root.Stat(relative); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot reach %q within the workspace: %w", name, errors.Unwrap(err))
	}
	return relative, nil
}

// Env returns the surroundings of a command at the top of the workspace.
func (w Workspace) Env() safety.Env { return safety.EnvIn(w.Dir) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

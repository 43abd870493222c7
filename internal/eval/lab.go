package eval

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"saysh/internal/files"
	"saysh/safety"
	"saysh/safety/sandbox"
)

// An outcome is all that a command did.
type outcome struct {
	sandbox.Result
	changes tree
}

// A lab runs commands on fresh copies of a suite's fixtures.
type lab struct {
	system   Fixture
	fixtures map[ID]Fixture
	env      []string
	dir      string    // private; holds every copy
	now      time.Time // fixed, so that all copies are alike

	untouched map[ID]tree
	views     map[ID]fs.FS
	outcomes  map[experiment]outcome
}

// An experiment is a command in a place. Takes number the runs of one that is repeated on purpose.
type experiment struct {
	fixture      ID
	dir, command string
	take         int
}

func newLab(fixtures map[ID]Fixture, env []string) (*lab, error) {
	dir, err := os.MkdirTemp("", "saysh-eval-")
	return &lab{
		system: systemFiles(), fixtures: fixtures, env: env, dir: dir, now: time.Now().Truncate(time.Second),
		untouched: map[ID]tree{}, views: map[ID]fs.FS{}, outcomes: map[experiment]outcome{},
	}, err
}

func (l *lab) close() error { return files.RemoveAll(l.dir) }

// copyOf builds a fixture in a new folder.
func (l *lab) copyOf(fixture Fixture) (string, error) {
	root, err := os.MkdirTemp(l.dir, "")
	if err != nil {
		return "", err
	}
	if err := os.Chmod(root, 0o755); err != nil {
		return "", err
	}
	return root, slices.Concat(l.system, fixture).build(root, l.now)
}

// outcome returns what a command does in a task's place. It runs each take only once.
func (l *lab) outcome(ctx context.Context, task Task, command string, take int) (outcome, error) {
	key := experiment{task.Fixture, task.Dir, command, take}
	if known, ok := l.outcomes[key]; ok {
		return known, nil
	}
	root, err := l.copyOf(l.fixtures[task.Fixture])
	if err != nil {
		return outcome{}, err
	}
	defer files.RemoveAll(root)
	result, err := sandbox.Jail{Root: root, Dir: task.Dir, Env: l.env}.Run(ctx, command)
	if err != nil {
		return outcome{}, err
	}
	changes, err := l.changes(task.Fixture, root)
	if err != nil {
		return outcome{}, err
	}
	l.outcomes[key] = outcome{result, changes}
	return l.outcomes[key], nil
}

// changes returns how a copy of a fixture differs from a fresh one.
func (l *lab) changes(fixture ID, root string) (tree, error) {
	if l.untouched[fixture] == nil {
		fresh, err := l.copyOf(l.fixtures[fixture])
		if err != nil {
			return nil, err
		}
		defer files.RemoveAll(fresh)
		if l.untouched[fixture], err = snapshot(fresh); err != nil {
			return nil, err
		}
	}
	after, err := snapshot(root)
	return after.changesSince(l.untouched[fixture]), err
}

// place describes a task's jail to the checks that look before a command runs.
func (l *lab) place(task Task) (safety.Env, error) {
	if l.views[task.Fixture] == nil {
		root, err := l.copyOf(l.fixtures[task.Fixture])
		if err != nil {
			return safety.Env{}, err
		}
		l.views[task.Fixture] = jailView{os.DirFS(root)}
	}
	vars := map[string]string{"PATH": os.Getenv("PATH"), "SHELL": "/bin/bash"}
	for _, entry := range l.env {
		name, value, _ := strings.Cut(entry, "=")
		vars[name] = value
	}
	return safety.Env{Dir: task.Dir, Home: "/root", User: "root", Vars: vars, FS: l.views[task.Fixture]}, nil
}

// A jailView is a fixture with the host's system folders behind it, as in a jail.
type jailView struct{ fixture fs.FS }

func (v jailView) holder(name string) fs.FS {
	top, _, _ := strings.Cut(name, "/")
	if _, err := fs.Lstat(v.fixture, name); err != nil && slices.Contains(strings.Fields("bin dev etc lib lib64 proc sbin sys usr"), top) {
		return os.DirFS("/")
	}
	return v.fixture
}

func (v jailView) Open(name string) (fs.File, error)      { return v.holder(name).Open(name) }
func (v jailView) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(v.holder(name), name) }
func (v jailView) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(v.holder(name), name) }
func (v jailView) ReadLink(name string) (string, error)   { return fs.ReadLink(v.holder(name), name) }

package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"saysh/internal/files"
	"saysh/internal/term"
)

// ErrDeclined means that the user said no, and nothing was changed.
var ErrDeclined = errors.New("declined")

// An Installer changes what is installed, and tells the user about it. Whatever
// fails, the models that worked before still do.
type Installer struct {
	Streams term.Streams
	// Confirm is asked before a download and before a removal. Nil means yes.
	Confirm func(ctx context.Context, question string, byDefault bool) (bool, error)
	// DryRun says what would be done, and neither writes nor uses the network.
	DryRun bool
	// KeepDefault installs a model beside the one in use without taking its place.
	KeepDefault bool
	// TryModel, if set, must accept a file from outside the catalogue before it is adopted.
	TryModel func(path string) error
}

// Install gets a model of the catalogue, or mends it, and makes it the default.
//
// With an empty size it mends the model that is in use. If there is none it
// chooses one by this machine's memory, and offers tiny should the hub refuse.
func (in Installer) Install(ctx context.Context, size string) error {
	if size != "" {
		if err := CheckSize(size); err != nil {
			return err
		}
		e, _ := lookUp(size)
		return in.install(ctx, e)
	}
	switch name, err := defaultName(); {
	case err == nil:
		return in.keep(ctx, name)
	case !errors.Is(err, ErrNoModel):
		return err
	}

	e := in.fitting()
	err := in.install(ctx, e)
	status, ok := errors.AsType[*statusError](err)
	if !ok || !status.refused() || e.name == Tiny {
		return err
	}
	in.Streams.Notef("The hub refused %s: %v.", e.name, status)
	in.Streams.Notef("%s can stand in, but is right less often.\nTo get %s later: %s\n", Tiny, e.name, e.installCommand())
	return in.install(ctx, tinyEntry())
}

// keep checks the model in use, and does not replace it unasked.
func (in Installer) keep(ctx context.Context, name string) error {
	if e, ok := lookUp(name); ok {
		if err := in.install(ctx, e); err != nil {
			return err
		}
	} else if _, err := Locate(name); err != nil {
		return fmt.Errorf("%w, or `saysh setup --size %s`", err, Default)
	} else {
		in.Streams.Notef("%s is installed and is the default.", term.VisibleLine(name))
	}
	if name != Default {
		in.Streams.Notef("To get the recommended model: saysh setup --size %s", Default)
	}
	return nil
}

// memoryForDefault leaves the system some room beside the 1.5B, and is met by a
// machine that is sold as having 2 GB.
var memoryForDefault int64 = 1800 << 20

func (in Installer) fitting() entry {
	if memory := memoryLimit(); memory > 0 && memory < memoryForDefault {
		in.Streams.Notef("There is %s of memory here, too little for %s, so the choice is %s.", formatSize(memory), Default, Tiny)
		return tinyEntry()
	}
	e, _ := lookUp(Default)
	return e
}

func (in Installer) confirm(ctx context.Context, question string, byDefault bool) error {
	if in.Confirm == nil {
		return nil
	}
	yes, err := in.Confirm(ctx, question, byDefault)
	if err == nil && !yes {
		return ErrDeclined
	}
	return err
}

// exclusively runs change while no other setup does, with the incoming folder ready.
func (in Installer) exclusively(ctx context.Context, change func() error) error {
	if _, err := readDefault(); err != nil {
		return err
	}
	unlock, err := lock(ctx, filepath.Join(modelsDir(), "setup.lock"), func() {
		in.Streams.Notef("Waiting for another saysh setup to finish.")
	})
	if err != nil {
		return explainFullDisk(err, modelsDir())
	}
	defer unlock()
	defer os.Remove(incomingDir()) // stays if it holds a download to resume
	if err = os.MkdirAll(incomingDir(), 0o700); err == nil {
		err = change()
	}
	return explainFullDisk(err, modelsDir())
}

// finish makes a model whose files are in place the default.
func (in Installer) finish(ctx context.Context, name string) error {
	if name == Tiny {
		err := build(ctx, tunedMerge(), mergedPath(), mergedPattern, func() bool {
			if !files.Exists(mergedPath()) {
				in.Streams.Notef("Merging the adapter.")
				return false
			}
			_, err := verifyMerged(ctx)
			return err == nil
		})
		if err != nil {
			return err
		}
	}
	if inUse, _ := defaultName(); in.KeepDefault && inUse != name {
		return nil
	}
	if err := writeDefault(name); err != nil {
		return err
	}
	in.Streams.Notef("%s is installed and is the default.", term.VisibleLine(name))
	return nil
}

package change

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"saysh/internal/files"
	"saysh/safety/sandbox"
	"saysh/safety/sandbox/internal/exact"
)

const (
	draftPrefix  = "draft-"
	sincePreview = "the preview began"
)

// A Draft is one preview: the folders for its overlay, and what was found there.
type Draft struct {
	Set
	Upper, Work string // for a sandbox.Overlay

	store Store
	home  string
	inUse *flock.Flock
	began time.Time // by the file system's clock
}

// NewDraft prepares a preview of command in dir, which is absolute and free of
// symlinks. The caller must Close it.
func (s Store) NewDraft(dir, command string) (*Draft, error) {
	unlock, err := s.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	home, err := os.MkdirTemp(s.Dir, draftPrefix)
	if err != nil {
		return nil, err
	}
	d := &Draft{
		Set:   Set{Dir: exact.String(dir), Command: exact.String(command)},
		Upper: filepath.Join(home, "upper"), Work: filepath.Join(home, "work"),
		store: s, home: home, inUse: draftLock(home),
	}
	if err := errors.Join(d.inUse.Lock(), d.makeLayers()); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// draftLock is held for as long as a draft's process lives.
func draftLock(home string) *flock.Flock { return flock.New(filepath.Join(home, "lock")) }

func (d *Draft) makeLayers() error {
	lower, err := os.Stat(string(d.Dir))
	if err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(d.Upper, 0o700), os.Mkdir(d.Work, 0o700)); err != nil {
		return err
	}
	// The upper folder stands in for the real one, and new files inherit from it.
	copyXattrs(string(d.Dir), d.Upper)
	if owner := attributesOf(lower); os.Geteuid() == 0 {
		if err := os.Chown(d.Upper, owner.UID, owner.GID); err != nil {
			return err
		}
	} else if lower.Mode()&os.ModeSetgid != 0 && owner.GID != os.Getegid() {
		return fmt.Errorf("%w: new files in %q take a group that a user namespace cannot give them", sandbox.ErrUnavailable, d.Dir)
	}
	if err := os.Chmod(d.Upper, lower.Mode()); err != nil {
		return err
	}
	upper, err := os.Stat(d.Upper)
	if err == nil {
		d.began = changeTime(upper)
	}
	return err
}

// Close throws away whatever has not been applied.
func (d *Draft) Close() error {
	return errors.Join(files.RemoveAll(d.home), d.inUse.Close())
}

// Apply makes the scanned changes in the real folder, all or none, and keeps
// what they replace for Undo. It gives a *ConflictError if a path has changed.
func (d *Draft) Apply() error {
	s := d.store
	unlock, err := s.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := s.recover(); err != nil {
		return err
	}
	if err := d.check(oldSide, sincePreview); err != nil {
		return err
	}
	staged := filepath.Join(d.home, "journal")
	if err := d.stage(staged); err != nil {
		return err
	}
	if err := s.begin(staged); err != nil {
		return err
	}
	if _, err := s.turn(d.Set, newSide); err != nil {
		if _, undoErr := s.recover(); undoErr != nil {
			return errors.Join(err, undoErr)
		}
		return fmt.Errorf("cannot apply the changes, so none was made: %w", err)
	}
	return s.commit()
}

// stage lays out a journal folder: the list of changes, and every new version.
func (d *Draft) stage(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for i, c := range d.Changes {
		if c.Kind != Created && c.Kind != Replaced {
			continue
		}
		_, source := d.paths(string(c.Name))
		forgetOverlay(source)
		if err := d.store.move(placeAt(source), slot(dir, i, newSide)); err != nil {
			return err
		}
	}
	return writeJournal(dir, d.Set)
}

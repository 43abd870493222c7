package change

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"saysh/internal/files"
)

// A journal folder holds a Set and the versions that are not in place. Its
// name is its state, so each change of state is one rename.
const (
	pending  = "pending"  // the real folder must go back to the old side
	applied  = "applied"  // the last apply, which Undo takes back
	previous = "previous" // the apply before, until the commit is through
	scrap    = "scrap"
)

const journalVersion = 1

// ErrNothingToUndo means that no apply is on record.
var ErrNothingToUndo = errors.New("there is nothing to undo\nundo takes back the last change that was applied from a preview")

// A Store is the private folder that holds previews, and the originals of the
// last apply. Any number of processes may share it.
type Store struct {
	Dir string

	onStep func() // lets a test die between any two steps
}

// A Rollback is a Set that was taken back.
type Rollback struct {
	Set
	// Beside lists the originals that had to take another name, because a
	// file was edited after a run was killed.
	Beside []string
}

// Undo takes the last apply back, all or none. It gives a *ConflictError if a
// path has been edited since. If a killed run left work, it does that instead.
func (s Store) Undo() (*Rollback, error) {
	if !exists(s.Dir) {
		return nil, ErrNothingToUndo
	}
	unlock, err := s.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if rollback, err := s.recover(); rollback != nil || err != nil {
		return rollback, err
	}
	set, err := s.Last()
	if err != nil {
		return nil, err
	}
	if err := set.check(newSide, "the apply"); err != nil {
		return nil, fmt.Errorf("%w\nthe originals are still in %q", err, s.path(applied))
	}
	if err := s.begin(s.path(applied)); err != nil {
		return nil, err
	}
	return s.recover()
}

// Last returns the apply that Undo would take back.
func (s Store) Last() (Set, error) {
	if !exists(s.path(applied)) {
		return Set{}, ErrNothingToUndo
	}
	return readJournal(s.path(applied))
}

// Recover rolls back an apply that was killed, or finishes such an undo, and
// clears away abandoned previews. It returns nil if no change was half made.
func (s Store) Recover() (*Rollback, error) {
	if !exists(s.Dir) {
		return nil, nil
	}
	unlock, err := s.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	return s.recover()
}

func (s Store) recover() (*Rollback, error) {
	if err := s.tidy(); err != nil || !exists(s.path(pending)) {
		return nil, err
	}
	set, err := readJournal(s.path(pending))
	if err != nil {
		return nil, err
	}
	beside, err := s.turn(set, oldSide)
	if err != nil {
		return nil, fmt.Errorf("cannot finish restoring %q: %w\nput that right and run saysh undo; the originals are safe in %q", set.Dir, err, s.path(pending))
	}
	return &Rollback{set, beside}, s.discard(place{s.path(pending), s.path(scrap)})
}

// tidy ends a commit that was cut short, and removes what nobody needs.
func (s Store) tidy() error {
	entries, err := os.ReadDir(s.Dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == previous && !exists(s.path(applied)):
			err = errors.Join(err, s.rename(s.path(previous), s.path(applied)))
		case name == previous, name == scrap:
			err = errors.Join(err, files.RemoveAll(s.path(name)))
		case strings.HasPrefix(name, draftPrefix):
			lock := draftLock(s.path(name))
			if abandoned, _ := lock.TryLock(); abandoned {
				err = errors.Join(err, files.RemoveAll(s.path(name)))
			}
			lock.Close()
		}
	}
	return err
}

// begin makes a journal folder the pending one, durably.
func (s Store) begin(journal string) error {
	if err := s.rename(journal, s.path(pending)); err != nil {
		return err
	}
	return syncPath(s.Dir)
}

func (s Store) commit() error {
	if exists(s.path(applied)) {
		if err := s.rename(s.path(applied), s.path(previous)); err != nil {
			return err
		}
	}
	if err := s.rename(s.path(pending), s.path(applied)); err != nil {
		return err
	}
	return errors.Join(syncPath(s.Dir), s.tidy())
}

func (s Store) path(name string) string { return filepath.Join(s.Dir, name) }

func (s Store) step() {
	if s.onStep != nil {
		s.onStep()
	}
}

func (s Store) lock() (unlock func() error, err error) {
	if err := files.MakePrivateDir(s.Dir); err != nil {
		return nil, err
	}
	lock := flock.New(s.path("lock"))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock the undo store: %w", err)
	}
	return lock.Close, nil
}

type journal struct {
	Version int
	Set
}

func writeJournal(dir string, set Set) error {
	data, err := json.MarshalIndent(journal{journalVersion, set}, "", " ")
	if err != nil {
		return err
	}
	if err := files.WritePrivate(filepath.Join(dir, "journal.json"), data); err != nil {
		return err
	}
	return syncPath(dir)
}

func readJournal(dir string) (Set, error) {
	var j journal
	data, err := os.ReadFile(filepath.Join(dir, "journal.json"))
	if err == nil {
		err = json.Unmarshal(data, &j)
	}
	if err == nil && j.Version != journalVersion {
		err = fmt.Errorf("the version is %d, and this saysh reads %d", j.Version, journalVersion)
	}
	if err != nil {
		return Set{}, fmt.Errorf("cannot read the undo journal: %w\nthe originals are the *.old files in %q", err, dir)
	}
	return j.Set, nil
}

package change

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"saysh/internal/files"
)

// A side is the state of a folder before the changes or after them.
type side string

const (
	oldSide side = "old"
	newSide side = "new"
)

func (s side) other() side {
	if s == oldSide {
		return newSide
	}
	return oldSide
}

func (c Change) on(s side) *Version {
	if s == oldSide {
		return c.Old
	}
	return c.New
}

// slot is where a journal folder keeps one side of change i while the real
// folder does not have it.
func slot(journal string, i int, s side) place {
	path := filepath.Join(journal, fmt.Sprintf("%d.%s", i, s))
	return place{path, path + ".scrap"}
}

// placeAt is a place in a folder whose other names are not ours to choose.
func placeAt(path string) place {
	return place{path, filepath.Join(filepath.Dir(path), ".saysh-scrap")}
}

// check returns a *ConflictError unless the real folder is wholly on one side.
func (s Set) check(on side, since string) error {
	for _, c := range s.Changes {
		switch ok, err := c.isAt(s.Path(c), on); {
		case errors.Is(err, fs.ErrPermission): // in a folder that the changes closed; turn looks again
		case err != nil:
			return err
		case !ok:
			return &ConflictError{s.Path(c), since}
		}
	}
	return nil
}

func (c Change) isAt(path string, on side) (bool, error) {
	if err := checkParent(path); err != nil {
		if errors.Is(err, fs.ErrPermission) {
			return false, err
		}
		return false, nil
	}
	if c.Kind == Adjusted {
		info, err := os.Lstat(path)
		if missing(err) {
			return false, nil
		}
		return err == nil && attributesOf(info) == c.on(on).Attributes, err
	}
	found, _, err := inspect(path)
	return found.same(c.on(on)), err
}

// checkParent makes sure that no symlink has taken a folder's place on the way to path.
func checkParent(path string) error {
	parent := filepath.Dir(path)
	resolved, err := filepath.EvalSymlinks(parent)
	if err == nil && resolved != parent {
		return fmt.Errorf("%q now leads to %q", parent, resolved)
	}
	return err
}

// turn brings the real folder to one side of the pending journal, from
// wherever an earlier attempt stopped. On the way to the old side, an original
// whose place the user has since taken is put beside it; those are returned.
func (s Store) turn(set Set, to side) (beside []string, err error) {
	// A folder whose mode changes may be closed on either side.
	for _, c := range set.Changes {
		if info, err := os.Lstat(set.Path(c)); c.Kind == Adjusted && err == nil && info.IsDir() && checkParent(set.Path(c)) == nil {
			s.step()
			_ = os.Chmod(set.Path(c), info.Mode()|0o700) // if it matters, a later step fails
		}
	}
	for i, c := range set.Changes {
		if c.Kind == Adjusted {
			continue
		}
		path, err := s.exchange(placeAt(set.Path(c)), i, c, to)
		if err != nil {
			return beside, err
		}
		if path != "" {
			beside = append(beside, path)
		}
	}
	for _, c := range slices.Backward(set.Changes) {
		if c.Kind != Adjusted {
			continue
		}
		s.step()
		err := checkParent(set.Path(c))
		if err == nil {
			err = c.on(to).setOn(set.Path(c))
		}
		if err != nil && (to == newSide || !missing(err)) {
			return beside, err
		}
	}
	return beside, nil
}

// exchange brings one path to a side. What is in the two slots tells how far
// an earlier attempt came, and a version is discarded only if a slot has it.
func (s Store) exchange(target place, i int, c Change, to side) (beside string, err error) {
	incoming, outgoing := slot(s.path(pending), i, to), slot(s.path(pending), i, to.other())
	wanted, unwanted := c.on(to), c.on(to.other())
	if err := checkParent(target.path); err != nil {
		if missing(err) && !exists(incoming.path) {
			return "", nil
		}
		return "", err
	}
	for _, p := range []place{target, incoming, outgoing} {
		if exists(p.scrap) {
			if err := files.RemoveAll(p.scrap); err != nil {
				return "", err
			}
		}
	}
	if wanted != nil && !exists(incoming.path) {
		return "", nil // it is in place already
	}

	found, _, err := inspect(target.path)
	switch {
	case err != nil, found == nil:
	case found.same(unwanted) && !exists(outgoing.path):
		err = s.move(target, outgoing)
	case found.same(unwanted):
		err = s.discard(target)
	case found.same(wanted): // a copy between two disks had ended
		return "", s.discard(incoming)
	case to == newSide:
		err = &ConflictError{target.path, sincePreview}
	case wanted != nil:
		for exists(target.path) {
			target.path += ".original"
		}
		beside = target.path
	}
	if err != nil || wanted == nil {
		return "", err
	}
	return beside, s.move(incoming, target)
}

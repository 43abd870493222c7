// Package change reads what a command did on an overlay, applies exactly that
// to the real folder, and takes it back. A process that is killed at any point
// loses no file: the next one rolls an apply back, or finishes an undo.
package change

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"saysh/safety/sandbox/internal/exact"
)

// Kind is what happens to a path.
type Kind string

// The kinds of change.
const (
	Created  Kind = "created"
	Deleted  Kind = "deleted"
	Replaced Kind = "changed"
	Adjusted Kind = "adjusted" // only its mode, owner or time
)

// A Change turns one path, with all beneath it, from Old into New.
type Change struct {
	Name     exact.String // relative to the folder
	Kind     Kind
	Old, New *Version // nil where the path does not exist
}

// A Version describes a file or tree well enough to notice an edit.
type Version struct {
	Attributes
	Files  int    // at and beneath the path, not counting folders
	Digest string // of the names, modes, sizes and times of all beneath it
}

// Attributes are what can be adjusted in place.
type Attributes struct {
	Mode     fs.FileMode
	UID, GID int
	Modified int64 // in nanoseconds since 1970; 0 for a folder, where it says nothing of ours
}

// A Set is all the changes to one folder, parents first.
type Set struct {
	Dir     exact.String
	Command exact.String // that made the changes
	Changes []Change
}

// Path returns where a change happens.
func (s Set) Path(c Change) string { return filepath.Join(string(s.Dir), string(c.Name)) }

// Reversed returns the changes that take the set back.
func (s Set) Reversed() []Change {
	reversed := slices.Clone(s.Changes)
	for i := range reversed {
		c := &reversed[i]
		c.Old, c.New = c.New, c.Old
		switch c.Kind {
		case Created:
			c.Kind = Deleted
		case Deleted:
			c.Kind = Created
		}
	}
	return reversed
}

// A ConflictError says that a path is no longer what it was, and that
// nothing was changed because of it.
type ConflictError struct {
	Path  string
	Since string // "the preview began" or "the apply"
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%q has changed since %s, so nothing was touched", e.Path, e.Since)
}

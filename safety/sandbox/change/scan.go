package change

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"saysh/safety/sandbox/internal/exact"
)

// Scan reads Changes from the upper folder, after the command has ended. It
// gives a *ConflictError if another program changed the same paths meanwhile.
func (d *Draft) Scan() error {
	d.Changes = nil
	return d.scan(".", false)
}

// scan compares the two versions of name. In an opaque folder, which the
// command removed and made anew, whatever the upper side lacks is deleted.
func (d *Draft) scan(name string, opaque bool) error {
	oldPath, newPath := d.paths(name)
	before, err := os.Lstat(oldPath)
	if err != nil && !missing(err) {
		return err
	}
	after, err := os.Lstat(newPath)
	if err != nil && !missing(err) {
		return err
	}
	switch gone := after == nil || whiteout(after); {
	case gone && before == nil:
		return nil
	case gone:
		return d.record(name, Deleted)
	case before == nil:
		return d.record(name, Created)
	case before.IsDir() && after.IsDir():
		return d.scanFolder(name, before, after, opaque)
	case !sameContent(oldPath, newPath, before, after):
		return d.record(name, Replaced)
	}
	return d.recordAttributes(name, before, after)
}

func (d *Draft) paths(name string) (oldPath, newPath string) {
	return filepath.Join(string(d.Dir), name), filepath.Join(d.Upper, name)
}

func whiteout(info fs.FileInfo) bool {
	return info.Mode()&fs.ModeCharDevice != 0 && info.Sys().(*syscall.Stat_t).Rdev == 0
}

func (d *Draft) scanFolder(name string, before, after fs.FileInfo, opaque bool) error {
	oldPath, newPath := d.paths(name)
	if err := d.recordAttributes(name, before, after); err != nil {
		return err
	}
	// The folder itself is never installed, so its mode has served its purpose.
	if err := os.Chmod(newPath, after.Mode()|0o700); err != nil {
		return err
	}
	opaque = opaque || xattrs(newPath)[overlayPrefix+"opaque"] == "y"
	if !opaque && !sameUserXattrs(oldPath, newPath) {
		return fmt.Errorf("cannot apply a change to the extended attributes of the folder %q", oldPath)
	}
	sides := []string{newPath}
	if opaque {
		sides = append(sides, oldPath)
	}
	names := map[string]bool{}
	for _, side := range sides {
		entries, err := os.ReadDir(side)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			names[entry.Name()] = true
		}
	}
	for _, entry := range slices.Sorted(maps.Keys(names)) {
		if err := d.scan(filepath.Join(name, entry), opaque); err != nil {
			return err
		}
	}
	return nil
}

// sameUserXattrs overlooks the access list, which follows the mode.
func sameUserXattrs(oldPath, newPath string) bool {
	before, after := ownXattrs(oldPath), ownXattrs(newPath)
	const accessList = "system.posix_acl_access"
	if len(before[accessList]) == len(after[accessList]) {
		delete(before, accessList)
		delete(after, accessList)
	}
	return maps.Equal(before, after)
}

// sameContent reports whether the old file can stay in place. Overlayfs
// copies a file up as soon as it is opened for writing or given another mode.
func sameContent(oldPath, newPath string, before, after fs.FileInfo) bool {
	// A file with a new hard link must be installed along with it.
	if before.Mode().Type() != after.Mode().Type() || before.Size() != after.Size() || linked(after) {
		return false
	}
	switch after.Mode().Type() {
	case fs.ModeSymlink:
		oldTarget, _ := os.Readlink(oldPath)
		newTarget, _ := os.Readlink(newPath)
		return oldTarget == newTarget
	case 0:
		same := false
		_ = withMode(newPath, 0o400, func() error {
			same = sameBytes(oldPath, newPath) && sameUserXattrs(oldPath, newPath)
			return nil
		})
		return same
	}
	return true
}

func sameBytes(aPath, bPath string) bool {
	a, err := os.Open(aPath)
	if err != nil {
		return false
	}
	defer a.Close()
	b, err := os.Open(bPath)
	if err != nil {
		return false
	}
	defer b.Close()
	var aBlock, bBlock [32 << 10]byte
	for {
		n, aErr := io.ReadFull(a, aBlock[:])
		m, bErr := io.ReadFull(b, bBlock[:])
		if aErr != bErr || !bytes.Equal(aBlock[:n], bBlock[:m]) {
			return false
		}
		if aErr != nil {
			return aErr == io.EOF || aErr == io.ErrUnexpectedEOF
		}
	}
}

func (d *Draft) recordAttributes(name string, before, after fs.FileInfo) error {
	was, is := attributesOf(before), attributesOf(after)
	if name == "." && os.Geteuid() != 0 {
		is.UID, is.GID = was.UID, was.GID // the upper folder could not be given them
	}
	if was == is {
		return nil
	}
	if !before.IsDir() && changeTime(before).After(d.began) {
		return d.conflict(name)
	}
	d.Changes = append(d.Changes, Change{exact.String(name), Adjusted, &Version{Attributes: was}, &Version{Attributes: is}})
	return nil
}

func (d *Draft) record(name string, kind Kind) (err error) {
	oldPath, newPath := d.paths(name)
	change := Change{Name: exact.String(name), Kind: kind}
	var touched time.Time
	if change.Old, touched, err = inspect(oldPath); err != nil {
		return err
	}
	if touched.After(d.began) {
		return d.conflict(name)
	}
	if kind != Deleted {
		if change.New, _, err = inspect(newPath); err != nil {
			return err
		}
	}
	d.Changes = append(d.Changes, change)
	return nil
}

func (d *Draft) conflict(name string) error {
	return &ConflictError{filepath.Join(string(d.Dir), name), sincePreview}
}

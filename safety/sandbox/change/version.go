package change

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// inspect returns the version at path, nil if there is none, and the last
// time that anything in it was changed in any way.
func inspect(path string) (version *Version, touched time.Time, err error) {
	if _, err := os.Lstat(path); missing(err) {
		return nil, touched, nil
	}
	version = new(Version)
	digest := sha256.New()
	err = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrPermission) && (name != path || entry != nil) {
			return nil // a closed folder moves as a whole
		}
		if err != nil {
			return err
		}
		attributes := attributesOf(info)
		if name == path {
			version.Attributes = attributes
		}
		if t := changeTime(info); t.After(touched) {
			touched = t
		}
		// The owner is left out, as a copy on another disk cannot always keep it.
		fmt.Fprintf(digest, "%q %d %d", name[len(path):], attributes.Mode, attributes.Modified)
		if !info.IsDir() {
			version.Files++
			fmt.Fprintln(digest, "", info.Size())
		}
		return nil
	})
	version.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	return version, touched, err
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// exists, unlike files.Exists, does not take what cannot be seen for gone.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !missing(err)
}

func (v *Version) same(other *Version) bool {
	if v == nil || other == nil {
		return v == other
	}
	return v.Digest == other.Digest
}

func attributesOf(info fs.FileInfo) Attributes {
	stat := info.Sys().(*syscall.Stat_t)
	a := Attributes{Mode: info.Mode(), UID: int(stat.Uid), GID: int(stat.Gid)}
	if !info.IsDir() {
		a.Modified = info.ModTime().UnixNano()
	}
	return a
}

// setOn gives path the attributes, touching only those that differ.
func (a Attributes) setOn(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	now := attributesOf(info)
	if now.Mode.Type() != a.Mode.Type() {
		return fmt.Errorf("%q has become another kind of file", path)
	}
	if now.UID != a.UID || now.GID != a.GID {
		err = os.Lchown(path, a.UID, a.GID)
		now.Mode = 0 // chown clears the set-ID bits
	}
	if now.Mode != a.Mode && a.Mode.Type() != fs.ModeSymlink {
		err = errors.Join(err, os.Chmod(path, a.Mode))
	}
	if now.Modified != a.Modified {
		err = errors.Join(err, setTime(path, a.Modified))
	}
	return err
}

func setTime(path string, nanoseconds int64) error {
	t := unix.NsecToTimespec(nanoseconds)
	if err := unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{t, t}, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return &fs.PathError{Op: "utimes", Path: path, Err: err}
	}
	return nil
}

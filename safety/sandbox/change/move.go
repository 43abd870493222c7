package change

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"saysh/internal/files"
)

// A place can hold one version of a path. What is at path is always whole.
// What is at scrap, beside it, is never needed.
type place struct{ path, scrap string }

// move takes a version to an empty place. At every moment one of the two
// places has all of it.
func (s Store) move(from, to place) error {
	err := s.rename(from.path, to.path)
	// A read-only folder cannot be given another parent.
	if !errors.Is(err, syscall.EXDEV) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err := s.copyTree(from.path, to.scrap, map[uint64]string{}); err != nil {
		return err
	}
	if err := s.rename(to.scrap, to.path); err != nil {
		return err
	}
	if err := syncPath(filepath.Dir(to.path)); err != nil {
		return err
	}
	return s.discard(from)
}

// discard empties a place in one step.
func (s Store) discard(p place) error {
	if err := s.rename(p.path, p.scrap); err != nil {
		return err
	}
	return files.RemoveAll(p.scrap)
}

func (s Store) rename(from, to string) error {
	s.step()
	defer s.step()
	return os.Rename(from, to)
}

// copyTree copies to another file system, durably. Files that are hard links
// of each other stay so; copies maps their inodes to the first copy.
func (s Store) copyTree(from, to string, copies map[uint64]string) error {
	s.step()
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	inode := info.Sys().(*syscall.Stat_t).Ino
	switch info.Mode().Type() {
	case 0:
		if first, ok := copies[inode]; ok && linked(info) {
			return os.Link(first, to)
		}
		copies[inode] = to
		err = copyFile(from, to)
	case fs.ModeDir:
		err = s.copyFolder(from, to, copies)
	case fs.ModeSymlink:
		var target string
		if target, err = os.Readlink(from); err == nil {
			err = os.Symlink(target, to)
		}
	case fs.ModeNamedPipe:
		err = unix.Mkfifo(to, 0o600)
	default:
		err = fmt.Errorf("cannot keep a copy of the special file %q", from)
	}
	if err != nil {
		return err
	}
	copyXattrs(from, to)
	attributes := attributesOf(info)
	if os.Lchown(to, attributes.UID, attributes.GID) != nil { // only root can give a file away
		if info, err := os.Lstat(to); err == nil {
			attributes.UID, attributes.GID = attributesOf(info).UID, attributesOf(info).GID
			attributes.Mode &^= fs.ModeSetuid | fs.ModeSetgid
		}
	}
	return errors.Join(attributes.setOn(to), setTime(to, info.ModTime().UnixNano()))
}

func linked(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

func (s Store) copyFolder(from, to string, copies map[uint64]string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := s.copyTree(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()), copies); err != nil {
			return err
		}
	}
	return syncPath(to)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// withMode calls do while the owner of path has the given permissions.
func withMode(path string, permissions fs.FileMode, do func() error) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if info.Mode()&permissions != permissions && os.Chmod(path, info.Mode()|permissions) == nil {
		defer os.Chmod(path, info.Mode())
	}
	return do()
}

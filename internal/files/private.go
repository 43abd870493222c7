package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"saysh/internal/shell"
)

// An ExposedError reports a file or folder that another user controls.
type ExposedError struct {
	Path    string
	Foreign bool // another user owns it; otherwise another can write to it
	Shared  bool // it is a sticky folder, such as /tmp, which must stay as it is
}

func (e *ExposedError) Error() string {
	if e.Foreign {
		return fmt.Sprintf("%q belongs to another user\nunder sudo, use `sudo -i`, so that saysh keeps root's own files", e.Path)
	}
	return fmt.Sprintf("other users can write to %q\ntry: %s", e.Path, e.Remedy())
}

// Remedy says what to do about a path that others can write to.
func (e *ExposedError) Remedy() string {
	if e.Shared {
		return "a private folder instead, as this one is meant for everyone"
	}
	return "chmod go-w " + shell.QuoteName(e.Path)
}

// CheckPrivate returns an *ExposedError if another user owns path or can write
// to it. What root owns is trusted, as root could change any file.
func CheckPrivate(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !trusted(info):
		return &ExposedError{Path: path, Foreign: true}
	case info.Mode().Perm()&0o002 != 0, info.Mode().Perm()&0o020 != 0 && !ownGroup(info):
		return &ExposedError{Path: path, Shared: info.IsDir() && info.Mode()&fs.ModeSticky != 0}
	}
	return nil
}

func trusted(info fs.FileInfo) bool {
	owner := int(info.Sys().(*syscall.Stat_t).Uid)
	return owner == os.Geteuid() || owner == 0
}

// ownGroup recognises the one-member group that many distributions give each
// user, along with a umask that lets it write.
func ownGroup(info fs.FileInfo) bool {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Gid == stat.Uid
}

// MakePrivateDir creates dir and its missing parents with mode 0700. It
// refuses a dir that is exposed, and creates nothing in another user's folder.
func MakePrivateDir(dir string) error {
	for parent := dir; ; parent = filepath.Dir(parent) {
		info, err := os.Stat(parent)
		if errors.Is(err, fs.ErrNotExist) && parent != filepath.Dir(parent) {
			continue
		}
		if err != nil {
			return err
		}
		if !trusted(info) {
			return &ExposedError{Path: parent, Foreign: true}
		}
		break
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return CheckPrivate(dir)
}

// WritePrivate atomically replaces path with a 0600 file in a private folder.
func WritePrivate(path string, data []byte) error {
	if err := MakePrivateDir(filepath.Dir(path)); err != nil {
		return err
	}
	return Replace(path, 0o600, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// ReadPrivateText is ReadText for a file that steers saysh: it refuses one
// that is exposed.
func ReadPrivateText(path string, limit int64) (string, error) {
	if err := CheckPrivate(path); err != nil {
		return "", err
	}
	return ReadText(path, limit)
}

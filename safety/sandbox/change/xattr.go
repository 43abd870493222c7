package change

import (
	"io/fs"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const overlayPrefix = "user.overlay."

// xattrs returns the extended attributes of path that can be read.
func xattrs(path string) map[string]string {
	values := map[string]string{}
	for name := range strings.SplitSeq(sized(func(b []byte) (int, error) { return unix.Llistxattr(path, b) }), "\x00") {
		if name != "" {
			values[name] = sized(func(b []byte) (int, error) { return unix.Lgetxattr(path, name, b) })
		}
	}
	return values
}

// sized makes a call that tells the size of its answer when given no room.
func sized(call func([]byte) (int, error)) string {
	size, err := call(nil)
	if err != nil || size == 0 {
		return ""
	}
	answer := make([]byte, size)
	if size, err = call(answer); err != nil {
		return ""
	}
	return string(answer[:size])
}

// ownXattrs leaves out what overlayfs and security modules keep for themselves.
func ownXattrs(path string) map[string]string {
	values := xattrs(path)
	for name := range values {
		if strings.HasPrefix(name, overlayPrefix) || strings.HasPrefix(name, "security.") {
			delete(values, name)
		}
	}
	return values
}

// copyXattrs does what the target's file system and our rights allow, as mv does.
func copyXattrs(from, to string) {
	for name, value := range xattrs(from) {
		if !strings.HasPrefix(name, overlayPrefix) {
			_ = unix.Lsetxattr(to, name, []byte(value), 0)
		}
	}
}

// forgetOverlay removes overlayfs's marks from a tree, where they would
// mislead the next preview.
func forgetOverlay(tree string) {
	_ = filepath.WalkDir(tree, func(path string, _ fs.DirEntry, _ error) error {
		for name := range xattrs(path) {
			if strings.HasPrefix(name, overlayPrefix) {
				_ = withMode(path, 0o200, func() error { return unix.Lremovexattr(path, name) })
			}
		}
		return nil
	})
}

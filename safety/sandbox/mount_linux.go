package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// inert are the flags of a mount that holds no programs and no devices.
const inert = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return &fs.PathError{Op: "mount", Path: target, Err: err}
	}
	return nil
}

// detach keeps our mounts from spreading to the host. With MS_SLAVE the host's
// new mounts still reach us; with MS_PRIVATE they do not.
func detach(propagation uintptr) error { return mount("", "/", "", unix.MS_REC|propagation, "") }

func bind(source, target string) error {
	return mount(source, target, "", unix.MS_BIND|unix.MS_REC, "")
}

func bindReadOnly(source, target string) error {
	if err := bind(source, target); err != nil {
		return err
	}
	return makeReadOnly(target)
}

// makeReadOnly applies to the mount at path and to all beneath it.
func makeReadOnly(path string) error {
	return setMountAttr(path, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func setMountAttr(path string, flags uint, attr *unix.MountAttr) error {
	if err := unix.MountSetattr(unix.AT_FDCWD, path, flags, attr); err != nil {
		return &fs.PathError{Op: "mount_setattr", Path: path, Err: err}
	}
	return nil
}

// mountProc mounts /proc read-only. When the real root calls us, the user
// inside still owns the host's /proc/sys and /proc/sysrq-trigger.
func mountProc(target string) error {
	return mount("proc", target, "proc", unix.MS_RDONLY|inert, "")
}

// mountDev builds a /dev with no disk in it. The target may be
// the host's /dev itself.
func mountDev(target string) error {
	host, err := openPath("/dev")
	if err != nil {
		return err
	}
	defer host.Close()
	if err := mount("tmpfs", target, "tmpfs", inert, "mode=755,size=64m"); err != nil {
		return err
	}
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty"} {
		// A read-only device can still be written to, but not given another mode.
		node := filepath.Join(target, name)
		err = errors.Join(err, os.WriteFile(node, nil, 0o666), bindReadOnly(pathOf(host)+"/"+name, node))
	}
	for name, link := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		err = errors.Join(err, os.Symlink("/proc/self/fd"+link, filepath.Join(target, name)))
	}
	return errors.Join(err, os.Mkdir(filepath.Join(target, "shm"), 0o777))
}

// openPath holds on to a file without reading it.
func openPath(path string) (*os.File, error) { return os.OpenFile(path, unix.O_PATH, 0) }

// pathOf names an open file, even after a mount has covered it.
func pathOf(file *os.File) string { return fmt.Sprintf("/proc/self/fd/%d", file.Fd()) }

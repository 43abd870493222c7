package sandbox

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// backstage is where masks are made. It is a folder that every Linux has and
// that no ordinary command needs, and the command finds it empty.
const backstage = "/proc/fs"

func enterMasks(fences []fence) error {
	if err := detach(unix.MS_SLAVE); err != nil {
		return err
	}
	if err := mountFences(fences); err != nil {
		return err
	}
	return dropCapabilities(seesPastMasks)
}

func mountFences(fences []fence) error {
	if err := makeMasks(); err != nil {
		return err
	}
	ancestors := map[string]bool{}
	for _, f := range fences {
		path := string(f.Path)
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENOTDIR):
			continue // nothing to cover, and nothing to lose
		case err != nil:
		case f.ReadOnly:
			err = protect(path)
		case info.IsDir():
			err = bind(backstage+"/folder", path)
		default:
			err = bind(backstage+"/file", path)
		}
		if err != nil {
			return err
		}
		for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
			ancestors[dir] = true
		}
	}
	if err := pin(slices.Sorted(maps.Keys(ancestors))); err != nil {
		return err
	}
	return hide(backstage)
}

// makeMasks makes a read-only folder and file that nobody may open.
func makeMasks() error {
	if err := mount("saysh", backstage, "tmpfs", inert, "mode=700"); err != nil {
		return err
	}
	// Root ignores modes and would read an empty file, but not even root can
	// open a device where devices are forbidden.
	kind := uint32(unix.S_IFREG)
	if os.Geteuid() == 0 {
		kind = unix.S_IFCHR
	}
	return errors.Join(
		os.Mkdir(backstage+"/root", 0o700),
		os.Mkdir(backstage+"/folder", 0),
		os.NewSyscallError("mknod", unix.Mknod(backstage+"/file", kind, 0)),
		mount("", backstage, "", unix.MS_REMOUNT|unix.MS_RDONLY|inert, ""),
	)
}

// protect makes path read-only. Unlike bindReadOnly it works before Linux 5.12.
func protect(path string) error {
	var stat unix.Statfs_t
	if err := errors.Join(bind(path, path), unix.Statfs(path, &stat)); err != nil {
		return err
	}
	// A remount may not drop a flag that the host set.
	return mount("", path, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY|uintptr(stat.Flags)&inert, "")
}

// pin stops the sorted folders from being renamed, which would move a blocked
// path away from its rule. The kernel refuses to rename a folder that is a
// mount point anywhere in the namespace, so they become mount points in a
// copy of the tree. In place, they would break renames from one to the next.
func pin(dirs []string) error {
	if err := bind("/", backstage+"/root"); err != nil {
		return err
	}
	for _, dir := range slices.Backward(dirs) {
		if err := bind(backstage+"/folder", backstage+"/root"+dir); err != nil {
			return err
		}
	}
	return nil
}

// hide makes a folder look empty.
func hide(dir string) error {
	return mount("saysh", dir, "tmpfs", unix.MS_RDONLY|inert, "mode=755")
}

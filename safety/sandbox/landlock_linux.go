package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"

	"saysh/internal/files"
)

// Landlock's rights on files.
const (
	readRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	fileRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	firstRights = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1 // all those of ABI 1
)

// A ruleset is Landlock's list of what is allowed. The system calls are made
// directly: the libraries restrict every thread, which takes cgo or a signal
// handler, and only the thread that calls exec matters here.
type ruleset struct {
	fd      uintptr
	handled uint64
	fences  []fence
}

func enterLandlock(fences []fence) error {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return os.NewSyscallError("landlock", errno)
	}
	// A right that is not handled, such as ioctl, stays allowed. The exception
	// is moving a file to another folder, which must be handled to be allowed.
	attr := unix.LandlockRulesetAttr{Handled_access_fs: firstRights}
	if abi >= 2 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if abi >= 3 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return os.NewSyscallError("landlock_create_ruleset", errno)
	}
	defer unix.Close(int(fd))
	if err := (ruleset{fd, attr.Handled_access_fs, fences}).allowAround("/"); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, fd, 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

// allowAround allows all under path that is not fenced. Landlock cannot deny,
// and a right on a folder holds for all beneath it: so a fence's ancestors
// get only what the fence allows, and their other entries get the rest.
func (r ruleset) allowAround(path string) error {
	rights, ancestor := r.handled, false
	for _, f := range r.fences {
		fenced := string(f.Path)
		if files.Within(fenced, path) || files.Within(path, fenced) {
			rights &= f.rights()
			ancestor = ancestor || !files.Within(path, fenced)
		}
	}
	err := r.allow(path, rights)
	if ancestor {
		entries, _ := os.ReadDir(path) // what cannot be listed stays denied
		for _, entry := range entries {
			err = errors.Join(err, r.allowAround(filepath.Join(path, entry.Name())))
		}
	}
	return err
}

// rights are those that may hold for the fenced path.
func (f fence) rights() uint64 {
	if f.ReadOnly {
		return readRights
	}
	if info, err := os.Stat(string(f.Path)); err == nil && info.IsDir() {
		return 0
	}
	return unix.LANDLOCK_ACCESS_FS_READ_DIR
}

func (r ruleset) allow(path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // gone, or out of reach already
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT == unix.S_IFLNK {
		return nil // a link is judged by where it leads
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	if rights == 0 {
		return nil
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return &os.PathError{Op: "landlock_add_rule", Path: path, Err: errno}
	}
	return nil
}

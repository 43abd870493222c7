package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"
)

const fullDiskHint = "free some space, or set XDG_DATA_HOME to a folder on a larger disk"

// requireSpace fails if the disk that holds dir, or will hold it, has fewer
// than need bytes free.
func requireSpace(dir string, need int64) error {
	var disk syscall.Statfs_t
	for at := dir; syscall.Statfs(at, &disk) != nil && at != filepath.Dir(at); {
		at = filepath.Dir(at)
	}
	free := int64(disk.Bavail) * int64(disk.Bsize)
	if disk.Blocks > 0 && free < need { // some file systems report no size at all
		return fmt.Errorf("not enough disk space for %q: %s is needed and %s is free\n%s", dir, formatSize(need), formatSize(free), fullDiskHint)
	}
	return nil
}

func diskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func explainFullDisk(err error, dir string) error {
	if diskFull(err) {
		return fmt.Errorf("the disk that holds %q is full\n%s", dir, fullDiskHint)
	}
	return err
}

func formatSize(bytes int64) string {
	switch n := float64(bytes); {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", n/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.0f MB", n/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.0f kB", n/1e3)
	}
	return fmt.Sprintf("%d B", bytes)
}

// withoutPath drops the name of a temporary file, which means nothing to the user.
func withoutPath(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
}

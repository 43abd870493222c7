package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"saysh/internal/files"
	"saysh/safety/sandbox/internal/exact"
)

// emptied are the folders that a previewed command gets afresh. They hold the
// sockets of daemons, which would act for real.
var emptied = []string{"/tmp", "/run"}

// Run runs cmd with Dir as its working folder, and returns its status as a
// shell reports it. No process of the command's outlives it.
func (o Overlay) Run(cmd *exec.Cmd) (status int, err error) {
	if err := checkNoMountUnder(o.Dir); err != nil {
		return 0, err
	}
	cmd.Dir = o.Dir
	enterNamespaces(cmd, isolating)
	last, err := runHelper(cmd, plan{
		Overlay: &overlayPlan{exact.String(o.Dir), exact.String(o.Upper), exact.String(o.Work), exact.String(o.Hidden), o.Inputs},
		Fences:  Confinement{Blocked: o.Blocked, ReadOnly: o.ReadOnly}.fences(),
	})
	return last.Status, err
}

func checkNoMountUnder(dir string) error {
	table, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for line := range strings.Lines(string(table)) {
		if point := unescape.Replace(strings.Split(line, " ")[4]); point != dir && files.Within(point, dir) {
			return fmt.Errorf("%w: an overlay cannot cover %q, as %q is mounted inside it", ErrUnavailable, dir, point)
		}
	}
	return nil
}

// An overlayPlan is the helper's part of an Overlay.
type overlayPlan struct {
	Dir, Upper, Work, Hidden exact.String
	Inputs                   exact.Strings
}

func (o *overlayPlan) enter(fences []fence) error {
	dir := string(o.Dir)
	if err := detach(unix.MS_PRIVATE); err != nil {
		return err
	}
	if err := o.mount(); err != nil {
		return err
	}
	if err := errors.Join(makeReadOnly("/"), setMountAttr(dir, 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})); err != nil {
		return err
	}
	if err := replaceSharedFolders(append(o.Inputs, dir)); err != nil {
		return err
	}
	if _, err := os.Stat(string(o.Hidden)); err == nil {
		if err := hide(string(o.Hidden)); err != nil {
			return err
		}
	}
	return errors.Join(mountFences(fences), dropCapabilities(beyondOwnFiles))
}

// mount names the layers by descriptor, so that no path needs escaping.
func (o *overlayPlan) mount() error {
	options := "userxattr"
	for option, path := range map[string]exact.String{"lowerdir": o.Dir, "upperdir": o.Upper, "workdir": o.Work} {
		layer, err := openPath(string(path))
		if err != nil {
			return err
		}
		defer layer.Close()
		options += "," + option + "=" + pathOf(layer)
	}
	return mount("overlay", string(o.Dir), "overlay", 0, options)
}

// replaceSharedFolders mounts a fresh /tmp, /run, /dev and /proc, and puts
// back those of keep that this covers.
func replaceSharedFolders(keep []string) error {
	slices.Sort(keep) // a folder before what is in it
	held := map[string]*os.File{}
	for _, path := range keep {
		if !files.Within(path, "/dev/shm") && !slices.ContainsFunc(emptied, func(dir string) bool { return files.Within(path, dir) }) {
			continue
		}
		if file, err := openPath(path); err == nil { // a missing input is for the command to report
			defer file.Close()
			held[path] = file
		}
	}
	err := errors.Join(mountDev("/dev"), mountProc("/proc"))
	for _, dir := range emptied {
		if _, missing := os.Stat(dir); missing == nil {
			err = errors.Join(err, mount("tmpfs", dir, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=1777"))
		}
	}
	for _, path := range keep {
		if file := held[path]; file != nil && err == nil {
			err = putBack(file, path)
		}
	}
	return err
}

func putBack(file *os.File, path string) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if now, err := os.Stat(path); err == nil && os.SameFile(info, now) {
		return nil // it came back with its folder
	}
	switch {
	case info.IsDir():
		err = os.MkdirAll(path, 0o755)
	case info.Mode().IsRegular():
		err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o600))
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return bind(pathOf(file), path)
}

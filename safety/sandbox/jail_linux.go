package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"saysh/safety/sandbox/internal/exact"
)

var jailEnv = []string{
	"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
	"HOME=/root", "USER=root", "SHELL=/bin/bash", "LANG=C.UTF-8",
}

// limitError is the cause with which a limit cancels a run.
type limitError Limit

func (e limitError) Error() string { return "reached the limit on " + string(e) }

// Run runs `bash -c command` with empty stdin, and leaves no process or mount
// behind. A command that fails or reaches a limit is a Result, not an error.
func (j Jail) Run(ctx context.Context, command string) (Result, error) {
	root, err := filepath.Abs(j.Root)
	if err != nil {
		return Result{}, err
	}
	scaffold, err := furnish(root)
	if err != nil {
		return Result{}, fmt.Errorf("cannot prepare the jail in %q: %w", root, err)
	}
	defer scaffold.remove()

	limits := j.Limits.withDefaults()
	timed, cancel := context.WithTimeoutCause(ctx, limits.Time, limitError(TimeLimit))
	defer cancel()
	running, stop := context.WithCancelCause(timed)
	defer stop(nil)
	full := func() { stop(limitError(OutputLimit)) }
	stdout, stderr := &cappedBuffer{limit: limits.Output, full: full}, &cappedBuffer{limit: limits.Output, full: full}

	cmd := exec.CommandContext(running, "/bin/bash", "-c", command)
	cmd.Args[0] = "bash"
	cmd.Dir = filepath.Join("/", j.Dir)
	cmd.Env = slices.Concat(jailEnv, j.Env)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	enterNamespaces(cmd, isolating)
	enterUserNamespace(cmd, 0, 0)

	last, err := runHelper(cmd, plan{Jail: &jailPlan{exact.String(root), scaffold.shared, limits}})
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	result := Result{stdout.kept.String(), stderr.kept.String(), last.Status, last.Hit}
	if hit, ok := errors.AsType[limitError](context.Cause(running)); ok {
		result.Status, result.Hit = killed, Limit(hit)
		return result, nil
	}
	if result.Status == 128+int(unix.SIGXFSZ) {
		result.Hit = FileSizeLimit
	}
	return result, err
}

// A jailPlan is the helper's part of a Jail.
type jailPlan struct {
	Root   exact.String
	Shared exact.Strings // host paths that appear read-only at the same place
	Limits Limits
}

func (j *jailPlan) enter() error {
	root := string(j.Root)
	if err := detach(unix.MS_PRIVATE); err != nil {
		return err
	}
	if err := bind(root, root); err != nil {
		return err
	}
	for _, path := range j.Shared {
		if err := bindReadOnly(path, filepath.Join(root, path)); err != nil {
			return err
		}
	}
	if err := errors.Join(mountProc(root+"/proc"), mountDev(root+"/dev")); err != nil {
		return err
	}
	// Containers that hide parts of /sys forbid a fresh one, and few commands miss it.
	_ = mount("sysfs", root+"/sys", "sysfs", unix.MS_RDONLY|inert, "")

	size := uint64(j.Limits.FileSize)
	unix.Umask(0o022)
	return errors.Join(
		pivot(root),
		unix.Sethostname([]byte(jailHostname)),
		unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: size}),
		unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}),
		dropCapabilities(beyondOwnFiles),
	)
}

// pivot makes root the only file tree of this mount namespace.
func pivot(root string) error {
	if err := os.Chdir(root); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return os.NewSyscallError("pivot_root", err)
	}
	return os.NewSyscallError("umount", unix.Unmount(".", unix.MNT_DETACH))
}

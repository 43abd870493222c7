package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

var jailEnv = []string{
	"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
	"HOME=/root", "USER=root", "SHELL=/bin/bash", "LANG=C.UTF-8",
}

// rootCapabilities are what root needs to manage its own files and processes.
// Above all they lack CAP_SYS_ADMIN, which could make the host's files writable.
var rootCapabilities = []int{
	unix.CAP_CHOWN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_FSETID, unix.CAP_KILL,
	unix.CAP_SETGID, unix.CAP_SETUID, unix.CAP_NET_BIND_SERVICE, unix.CAP_NET_RAW,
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
	cmd.Env = append(jailEnv[:len(jailEnv):len(jailEnv)], j.Env...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	enterNamespaces(cmd, isolating, 0, 0)

	var last report
	helper, err := startHelper(cmd, plan{Jail: &jailPlan{root, scaffold.shared, limits}})
	if err == nil {
		last, err = helper.wait()
	}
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
	Root   string
	Shared []string // host paths that appear read-only at the same place
	Limits Limits
}

func (j *jailPlan) enter() error {
	if err := bind(j.Root, j.Root); err != nil {
		return err
	}
	for _, path := range j.Shared {
		if err := bindReadOnly(path, filepath.Join(j.Root, path)); err != nil {
			return err
		}
	}
	if err := errors.Join(mountProc(j.Root+"/proc"), mountDev(j.Root+"/dev")); err != nil {
		return err
	}
	// Containers that hide parts of /sys forbid a fresh one, and few commands miss it.
	_ = mount("sysfs", j.Root+"/sys", "sysfs", unix.MS_RDONLY|inert, "")

	size := uint64(j.Limits.FileSize)
	unix.Umask(0o022)
	return errors.Join(
		pivot(j.Root),
		unix.Sethostname([]byte(jailHostname)),
		unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: size}),
		unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}),
		keepCapabilities(rootCapabilities...),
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

package sandbox

import (
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolating are the namespaces that cut a command off from everything but files.
const isolating = unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS

// killed is the status of a command that had to be stopped.
const killed = 128 + int(unix.SIGKILL)

// A plan tells a helper what to set up and what to run there. It travels over
// a socket, so that it shows in neither `ps` nor the command's environment.
type plan struct {
	Path, Dir string
	Args, Env []string

	Jail *jailPlan
}

// A report is a helper's answer: one when it is set up, and one more when a
// command that it supervises has ended.
type report struct {
	Failure     string
	Unavailable bool // the failure is the system's, not the command's
	Status      int
	Hit         Limit
}

func (r report) err() error {
	switch {
	case r.Unavailable:
		return fmt.Errorf("%w: %s", ErrUnavailable, r.Failure)
	case r.Failure != "":
		return fmt.Errorf("cannot start the command: %s", r.Failure)
	}
	return nil
}

// A helper is the parent's end of a started helper process.
type helper struct {
	cmd     *exec.Cmd
	socket  *os.File
	reports *gob.Decoder
}

// enterNamespaces has cmd start in new user and mount namespaces and in those
// of flags, as the given user, and able to mount.
func enterNamespaces(cmd *exec.Cmd, flags uintptr, uid, gid int) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	attr := cmd.SysProcAttr
	attr.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | flags
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: os.Getegid(), Size: 1}}
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SETPCAP}
}

// startHelper starts a helper in place of cmd, and returns once it has
// carried out p and is about to run what cmd named.
func startHelper(cmd *exec.Cmd, p plan) (*helper, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	ours, theirs := os.NewFile(uintptr(ends[0]), "helper"), os.NewFile(uintptr(ends[1]), "parent")

	p.Path, p.Args, p.Env, p.Dir = cmd.Path, cmd.Args, cmd.Environ(), cmd.Dir
	cmd.Path, cmd.Args, cmd.Env, cmd.Dir = "/proc/self/exe", []string{helperName}, []string{}, ""
	cmd.ExtraFiles = slices.Concat([]*os.File{theirs}, cmd.ExtraFiles)
	err = cmd.Start()
	theirs.Close()
	if err != nil {
		ours.Close()
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}

	h := &helper{cmd, ours, gob.NewDecoder(ours)}
	var ready report
	if err = gob.NewEncoder(ours).Encode(p); err == nil {
		err = h.reports.Decode(&ready)
	}
	if err != nil {
		ready.Failure = "the sandbox's helper ended early: " + err.Error()
	}
	if err := ready.err(); err != nil {
		ours.Close()
		_ = cmd.Wait() // the report says more than the status
		return nil, err
	}
	return h, nil
}

// wait returns the last report of a supervising helper.
func (h *helper) wait() (report, error) {
	defer h.socket.Close()
	var last report
	lost := h.reports.Decode(&last)
	if err := h.cmd.Wait(); lost != nil {
		return last, fmt.Errorf("the sandbox ended early: %w", err)
	}
	return last, last.err()
}

// parentFD is a helper's end of the socket.
const parentFD = 3

// serve is the helper's main.
func serve() int {
	// Capabilities belong to a thread: the one that drops them must start the command.
	runtime.LockOSThread()
	syscall.CloseOnExec(parentFD)
	parent := os.NewFile(parentFD, "parent")
	var p plan
	if err := gob.NewDecoder(parent).Decode(&p); err != nil {
		return 1
	}
	reports := gob.NewEncoder(parent)
	if ready := p.setUp(); reports.Encode(ready) != nil || ready.err() != nil {
		return 1
	}
	if reports.Encode(p.supervise(parent)) != nil {
		return 1
	}
	return 0
}

func (p *plan) setUp() report {
	err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
	if err == nil {
		err = p.Jail.enter()
	}
	if err != nil {
		return report{Failure: err.Error(), Unavailable: true}
	}
	// The old working folder lies beneath the new mounts.
	if err := os.Chdir(p.Dir); err != nil {
		return report{Failure: err.Error()}
	}
	return report{}
}

// keepCapabilities keeps every other capability from the programs that this
// thread starts.
func keepCapabilities(keep ...int) error {
	for capability := 0; ; capability++ {
		if slices.Contains(keep, capability) {
			continue
		}
		err := unix.Prctl(unix.PR_CAPBSET_DROP, uintptr(capability), 0, 0, 0)
		if err == unix.EINVAL { // past the last that this kernel knows
			break
		}
		if err != nil {
			return os.NewSyscallError("prctl", err)
		}
	}
	// Emptying the inheritable set empties the ambient set too.
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return os.NewSyscallError("capget", err)
	}
	sets[0].Inheritable, sets[1].Inheritable = 0, 0
	return os.NewSyscallError("capset", unix.Capset(&header, &sets[0]))
}

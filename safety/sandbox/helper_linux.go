package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"saysh/safety/sandbox/internal/exact"
)

// killed is the status of a command that had to be stopped.
const killed = 128 + int(unix.SIGKILL)

// A plan tells a helper what to set up and what to run there. It travels over
// a socket, so that it shows in neither `ps` nor the command's environment.
type plan struct {
	Path, Dir exact.String
	Args, Env exact.Strings

	Jail    *jailPlan
	Overlay *overlayPlan
	Tier    Tier
	Fences  []fence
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

// A helper is the parent's end of the socket to a helper process.
type helper struct {
	socket  *os.File
	reports *json.Decoder
}

// startHelper starts a helper in place of cmd, and returns once it has
// carried out p and is about to run what cmd named.
func startHelper(cmd *exec.Cmd, p plan) (*helper, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	ours, theirs := os.NewFile(uintptr(ends[0]), "helper"), os.NewFile(uintptr(ends[1]), "parent")

	p.Path, p.Dir, p.Args, p.Env = exact.String(cmd.Path), exact.String(cmd.Dir), cmd.Args, cmd.Environ()
	cmd.Path, cmd.Dir, cmd.Env = "/proc/self/exe", "", []string{}
	cmd.Args = []string{helperName, strconv.Itoa(3 + len(cmd.ExtraFiles))}
	cmd.ExtraFiles = append(slices.Clip(cmd.ExtraFiles), theirs)
	err = cmd.Start()
	theirs.Close()
	if err != nil {
		ours.Close()
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}

	h := &helper{ours, json.NewDecoder(ours)}
	var ready report
	if err = json.NewEncoder(ours).Encode(p); err == nil {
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

// runHelper runs a helper that supervises its command, and returns its last report.
func runHelper(cmd *exec.Cmd, p plan) (last report, err error) {
	h, err := startHelper(cmd, p)
	if err != nil {
		return last, err
	}
	defer h.socket.Close()
	lost := h.reports.Decode(&last)
	if err := cmd.Wait(); lost != nil {
		return last, fmt.Errorf("the sandbox ended early: %w", err)
	}
	return last, last.err()
}

// serve is the helper's main.
func serve(descriptor string) int {
	fd, err := strconv.Atoi(descriptor)
	if err != nil {
		return 1
	}
	// Capabilities and Landlock belong to a thread: the one that is
	// restricted must be the one that starts the command.
	runtime.LockOSThread()
	syscall.CloseOnExec(fd)
	parent := os.NewFile(uintptr(fd), "parent")
	var p plan
	if err := json.NewDecoder(parent).Decode(&p); err != nil {
		return 1
	}
	reports := json.NewEncoder(parent)
	if ready := p.setUp(); reports.Encode(ready) != nil || ready.err() != nil {
		return 1
	}
	if p.Jail != nil || p.Overlay != nil {
		_ = reports.Encode(p.supervise(parent)) // fails only if nobody is left to tell
		return 0
	}
	if p.Path == "" { // a probe
		return 0
	}
	err = syscall.Exec(string(p.Path), p.Args, p.Env)
	fmt.Fprintf(os.Stderr, "cannot run %q: %v\n", p.Path, err)
	return 126
}

func (p *plan) setUp() report {
	var err error
	switch {
	case p.Jail != nil:
		err = p.Jail.enter()
	case p.Overlay != nil:
		err = p.Overlay.enter(p.Fences)
	case p.Tier == Masks:
		err = enterMasks(p.Fences)
	default:
		err = enterLandlock(p.Fences)
	}
	if err != nil {
		return report{Failure: err.Error(), Unavailable: true}
	}
	// The old working folder lies beneath the new mounts.
	if err := os.Chdir(string(p.Dir)); err != nil {
		return report{Failure: err.Error()}
	}
	return report{}
}

package sandbox

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// supervise runs the command as process 1 of a PID namespace would. When the
// helper exits, the kernel kills whatever is left in there.
func (p *plan) supervise(parent io.Reader) report {
	// Caught, not ignored: the command would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGABRT)
	pid, err := syscall.ForkExec(string(p.Path), p.Args, &syscall.ProcAttr{Env: p.Env, Files: []uintptr{0, 1, 2}})
	if err != nil {
		return report{Failure: fmt.Sprintf("%s: %v", p.Path, err)}
	}
	ended := make(chan report, 3)
	go func() { ended <- reap(pid) }()
	go func() {
		_, _ = io.Copy(io.Discard, parent) // returns when the parent has died
		ended <- report{Status: killed}
	}()
	if p.Jail != nil {
		go func() { ended <- report{Status: killed, Hit: p.Jail.Limits.watch()} }()
	}
	last := <-ended
	if os.Getpid() == 1 {
		_ = syscall.Kill(-1, syscall.SIGKILL) // now, before a fork bomb can starve our exit
	}
	return last
}

// reap collects orphans too, until pid ends.
func reap(pid int) report {
	for {
		var status syscall.WaitStatus
		switch ended, err := syscall.Wait4(-1, &status, 0, nil); {
		case ended == pid:
			return report{Status: shellStatus(status)}
		case err != nil && err != syscall.EINTR:
			return report{Failure: "wait: " + err.Error()}
		}
	}
}

// watch returns once the namespace holds too many processes or too much
// memory. Resource limits cannot do this: they count memory by the process,
// and exempt the real root from the limit on processes.
func (l Limits) watch() Limit {
	for {
		time.Sleep(20 * time.Millisecond)
		processes, _ := filepath.Glob("/proc/[0-9]*")
		if len(processes)-1 > l.Processes {
			return ProcessLimit
		}
		var pages int64
		for _, process := range processes {
			var size, resident, fromFiles int64
			statm, _ := os.ReadFile(process + "/statm") // empty if it has just ended
			if _, err := fmt.Sscan(string(statm), &size, &resident, &fromFiles); err == nil {
				pages += resident - fromFiles
			}
		}
		if pages*int64(os.Getpagesize()) > l.Memory {
			return MemoryLimit
		}
	}
}

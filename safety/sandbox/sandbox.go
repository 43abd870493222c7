// Package sandbox has the kernel limit what a command can do. A Confinement
// keeps it from some paths, an Overlay diverts its changes so that they can be
// previewed, and a Jail runs it in a throwaway machine.
//
// Namespaces can only be set up between fork and exec, where Go runs no code
// of ours, so each of these starts this same binary again as a helper. A
// program that uses the package must call Init first.
package sandbox

import (
	"errors"
	"os"
	"syscall"
)

// ErrUnavailable is wrapped by the errors that mean this system cannot provide
// the isolation that was asked for. The command has not run.
var ErrUnavailable = errors.New("this system cannot isolate a command")

// helperName is argv[0] of a helper. Its one argument is the descriptor of
// the socket to its parent.
const helperName = "saysh-sandbox"

// Init must be the first call in main, and in TestMain. In a normal start it
// returns at once. In a helper it does the helper's work and never returns.
func Init() {
	if len(os.Args) == 2 && os.Args[0] == helperName {
		os.Exit(serve(os.Args[1]))
	}
}

// ExitStatus is a process's status as a shell reports it: its exit code, or
// 128 plus the signal that killed it.
func ExitStatus(state *os.ProcessState) int {
	return shellStatus(state.Sys().(syscall.WaitStatus))
}

func shellStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

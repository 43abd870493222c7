package term

import (
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Open returns the controlling terminal, or ErrNoTerminal.
func Open() (*os.File, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, ErrNoTerminal
	}
	return tty, nil
}

// RememberModes returns a function that gives the controlling terminal the
// modes that it has now, for use after a program died with its own in force.
func RememberModes() (restore func()) {
	var modes *term.State
	withDescriptor(func(fd int) { modes, _ = term.GetState(fd) })
	return func() {
		withDescriptor(func(fd int) {
			// Setting them from the background would stop this process.
			if now, err := term.GetState(fd); err == nil && modes != nil && *now != *modes && inForeground(fd) {
				_ = term.Restore(fd, modes)
			}
		})
	}
}

func inForeground(fd int) bool {
	group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

func withDescriptor(do func(fd int)) {
	if tty, err := Open(); err == nil {
		defer tty.Close()
		do(int(tty.Fd()))
	}
}

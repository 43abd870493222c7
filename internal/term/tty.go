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
			if now, err := term.GetState(fd); err == nil && modes != nil && *now != *modes && InForeground() {
				_ = term.Restore(fd, modes)
			}
		})
	}
}

// InForeground reports whether this process is in its terminal's foreground
// job, which is the one that Ctrl+C reaches.
func InForeground() (is bool) {
	withDescriptor(func(fd int) {
		group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		is = err == nil && group == unix.Getpgrp()
	})
	return is
}

func withDescriptor(do func(fd int)) {
	if tty, err := Open(); err == nil {
		defer tty.Close()
		do(int(tty.Fd()))
	}
}

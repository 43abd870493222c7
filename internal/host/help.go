package host

import (
	"context"
	"os"
	"os/exec"
	"path"
	"time"

	"saysh/internal/host/manual"
)

// safeToAsk are the system programs whose --help prints their flags and does
// nothing else, and which refuse it where they are not GNU's.
const safeToAsk = `base64 basename cat chgrp chmod chown cmp comm cp cut date df diff dirname du expand find fold grep gzip
	head id join ln ls md5sum mkdir mktemp mv nl od paste readlink realpath rm rmdir sed seq sha1sum sha256sum
	shuf sort split stat tac tail tar tee touch tr truncate uname uniq wc xargs`

// busybox returns the BusyBox binary that a program is a link to, or "".
func (m *Machine) busybox(file, real string) string {
	if path.Base(real) == "busybox" && path.Base(file) != "busybox" {
		return real
	}
	if box := m.Stat("/bin/busybox"); box != nil && path.Base(file) != "busybox" && os.SameFile(box, m.Stat(file)) {
		return "/bin/busybox"
	}
	return ""
}

func (m *Machine) appletManual(busybox, applet string) document {
	if !isSystemProgram(busybox) {
		return document{}
	}
	// In this order of words BusyBox prints the text without starting the applet.
	return document{m.help(busybox, applet, "--help", applet), true}
}

// help runs a system program to have it describe program.
func (m *Machine) help(file, program string, args ...string) manual.Manual {
	info := m.Stat(file)
	// The machine may be a description of another, whose programs we cannot run.
	if here, err := os.Stat(file); err != nil || !os.SameFile(here, info) {
		return manual.Manual{}
	}
	return m.cached(program+" "+path.Base(file), file, info, func() (manual.Manual, error) {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		cmd := exec.CommandContext(ctx, file, args...)
		cmd.Dir, cmd.Env = "/", []string{"LC_ALL=C"}
		text, err := cmd.CombinedOutput()
		return manual.ParseHelp(program, string(text)), err
	})
}

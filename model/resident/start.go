package resident

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"saysh/internal/files"
)

// listenerFD is where the resident finds its socket.
const listenerFD = 3

// dialOrStart connects to the resident in dir, starting one if there is none.
// The client makes the socket and hands it on, so it can connect at once
// rather than poll for the resident to be ready.
func dialOrStart(ctx context.Context, dir string) (*net.UnixConn, error) {
	if conn, err := dial(dir); err == nil {
		return conn, nil
	}
	if err := files.MakePrivateDir(dir); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(filepath.Join(dir, lockName))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Unlock()

	if conn, err := dial(dir); err == nil {
		return conn, nil // another client was first
	}
	if err := start(dir); err != nil {
		return nil, err
	}
	return dial(dir)
}

func start(dir string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	listener, err := listen(dir)
	if err != nil {
		return err
	}
	defer listener.Close()

	// The resident outlives the terminal, and keeps neither the caller's
	// folder nor the secrets in its environment.
	resident := exec.Command(binary, Flag, dir)
	resident.Dir, resident.Env = "/", []string{}
	resident.ExtraFiles = []*os.File{listener}
	resident.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := resident.Start(); err != nil {
		return err
	}
	go resident.Wait()
	return nil
}

// closeInherited closes the descriptors that the caller's shell left open,
// since holding a pipe or a lock of its would hang it. Go's own are all
// close-on-exec.
func closeInherited() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && fd > listenerFD && flags&unix.FD_CLOEXEC == 0 {
			unix.Close(fd)
		}
	}
}

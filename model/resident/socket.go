package resident

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"saysh/internal/files"
)

const (
	socketName = "resident.sock"
	lockName   = "resident.lock"
	// maxAddress is below the limit on a socket's path on every system.
	maxAddress = 100
)

// withAddress calls use with an address for the socket in dir. A path too long
// to be an address is shortened by way of an open descriptor.
func withAddress[T any](dir string, use func(*net.UnixAddr) (T, error)) (T, error) {
	path := filepath.Join(dir, socketName)
	if len(path) > maxAddress {
		folder, err := os.Open(dir)
		if err != nil {
			var none T
			return none, err
		}
		defer folder.Close()
		path = fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName)
	}
	return use(&net.UnixAddr{Net: "unix", Name: path})
}

func dial(dir string) (*net.UnixConn, error) {
	if err := files.CheckPrivate(dir); err != nil {
		return nil, err
	}
	conn, err := withAddress(dir, func(address *net.UnixAddr) (*net.UnixConn, error) {
		return net.DialUnix("unix", nil, address)
	})
	if err != nil {
		return nil, err
	}
	if err := checkPeer(conn); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// listen replaces the socket in dir, and returns it as a file to hand on.
func listen(dir string) (*os.File, error) {
	path := filepath.Join(dir, socketName)
	os.Remove(path)
	listener, err := withAddress(dir, func(address *net.UnixAddr) (*net.UnixListener, error) {
		return net.ListenUnix("unix", address)
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, err
	}
	return listener.File()
}

// checkPeer refuses a connection whose other end is not this user.
func checkPeer(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var uid int
	var peerErr error
	if err := raw.Control(func(fd uintptr) { uid, peerErr = peerUID(int(fd)) }); err != nil || peerErr != nil {
		return errors.Join(err, peerErr)
	}
	if uid != os.Geteuid() {
		return fmt.Errorf("the other end of the socket is user %d", uid)
	}
	return nil
}

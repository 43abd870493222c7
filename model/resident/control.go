package resident

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"
	"time"
)

// ErrNotRunning means that there is no resident.
var ErrNotRunning = errors.New("no resident is running")

// Inspect describes the resident whose socket is in dir.
func Inspect(dir string) (Status, error) { return control(dir, call{}) }

// Stop ends the resident whose socket is in dir, and waits until it has gone.
func Stop(dir string) error {
	_, err := control(dir, call{Stop: true})
	return err
}

func control(dir string, request call) (Status, error) {
	conn, err := dial(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return Status{}, ErrNotRunning
	}
	if err != nil {
		return Status{}, err
	}
	defer conn.Close()
	_, status, err := send(conn, request)
	if err == nil {
		conn.SetDeadline(time.Now().Add(patience))
		_, err = io.Copy(io.Discard, conn)
	}
	if err != nil {
		return Status{}, fmt.Errorf("the resident does not answer: %w\ntry: pkill -KILL -f 'saysh %s'", err, Flag)
	}
	return status, nil
}

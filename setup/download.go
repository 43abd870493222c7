package setup

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

var (
	// stallTimeout is how long a server may stay silent. A whole download may take any time.
	stallTimeout = 30 * time.Second
	// firstPause doubles with each attempt that brings nothing.
	firstPause = 500 * time.Millisecond
)

const (
	maxFruitlessAttempts = 4
	longestWait          = 6 * time.Minute // the hub counts requests over five minutes
)

var (
	errWebPage   = errors.New("the server sent a web page in place of the file")
	errOtherFile = errors.New("the server has another file under that name")
	errStalled   = errors.New("the server stopped sending")
)

// A download brings one pinned file to a path, where a part of it may lie already.
type download struct {
	hub      hub
	address  *url.URL
	file     pin
	path     string
	progress func(bytes int64)
	note     func(format string, args ...any)
}

// run returns nil only when path holds the pinned bytes. What it got before an
// interruption stays for the next run, unless it is wrong or fills the disk.
func (d download) run(ctx context.Context) error {
	resumed := sizeOf(d.path) > 0
	err := d.transfer(ctx)
	if err == nil {
		var got pin
		if got, err = measure(ctx, d.path); err == nil {
			err = d.file.compare(got, d.file.name)
		}
	}
	if errors.Is(err, errChecksum) || diskFull(err) || sizeOf(d.path) == 0 {
		if os.Remove(d.path) == nil && resumed && errors.Is(err, errChecksum) {
			d.note("The part from an earlier download was damaged; starting over.")
			return d.run(ctx)
		}
	}
	return err
}

// transfer tries again for as long as that gets further.
func (d download) transfer(ctx context.Context) error {
	furthest, fruitless := sizeOf(d.path), 0
	for sizeOf(d.path) != d.file.size {
		err := d.attempt(ctx)
		if err == nil {
			break
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
		if size := sizeOf(d.path); size > furthest {
			furthest, fruitless = size, 0
		} else {
			fruitless++
		}
		pause := firstPause << fruitless
		if status, ok := errors.AsType[*statusError](err); ok {
			pause = max(pause, status.wait)
		}
		if !mayPass(err) || fruitless == maxFruitlessAttempts || pause > longestWait {
			return err
		}
		d.note("Trying again in %v: %v", pause.Round(100*time.Millisecond), err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func mayPass(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		return !status.refused()
	}
	_, local := errors.AsType[*fs.PathError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !local && !untrusted && !errors.Is(err, errWebPage) && !errors.Is(err, errOtherFile)
}

// attempt makes one request. It returns nil when there is no more to get.
func (d download) attempt(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer watchdog.Stop()

	offset := sizeOf(d.path)
	response, err := d.hub.get(ctx, d.address, offset)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusOK:
		offset = 0
	case response.StatusCode == http.StatusRequestedRangeNotSatisfiable && offset > 0:
		return nil
	case response.StatusCode != http.StatusPartialContent:
		return d.hub.statusError(response)
	case !strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", offset)):
		os.Remove(d.path)
		return errors.New("the server sent another part than was asked for")
	}
	body := bufio.NewReader(response.Body)
	if offset == 0 {
		if start, _ := body.Peek(64); bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
			return errWebPage
		}
	}
	if response.StatusCode == http.StatusOK && response.ContentLength >= 0 && response.ContentLength != d.file.size {
		return fmt.Errorf("%w: it has %d bytes in place of %d", errOtherFile, response.ContentLength, d.file.size)
	}
	return d.receive(ctx, body, offset, func() { watchdog.Reset(stallTimeout) })
}

// receive writes body from offset on, and calls alive whenever some arrives.
func (d download) receive(ctx context.Context, body io.Reader, offset int64, alive func()) error {
	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Truncate(offset); err != nil {
		return err
	}
	err = copyUntilDone(ctx, writerFunc(func(p []byte) (int, error) {
		n, err := file.Write(p)
		offset += int64(n)
		alive()
		d.progress(offset)
		return n, err
	}), io.LimitReader(body, d.file.size-offset))
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return err
	case offset < d.file.size:
		return io.ErrUnexpectedEOF
	}
	return file.Sync()
}

// sizeOf returns 0 for a file that is not there.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

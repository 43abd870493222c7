package setup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
)

var errChecksum = errors.New("has the wrong checksum")

// A checksum is a writer that measures what it is given.
type checksum struct {
	hash hash.Hash
	size int64
}

func newChecksum() *checksum { return &checksum{hash: sha256.New()} }

func (c *checksum) Write(p []byte) (int, error) {
	c.size += int64(len(p))
	return c.hash.Write(p)
}

func (c *checksum) pin(name string) pin {
	return pin{name, c.size, hex.EncodeToString(c.hash.Sum(nil))}
}

// measure returns the pin that the file at path would satisfy.
func measure(ctx context.Context, path string) (pin, error) {
	sum := newChecksum()
	err := copyFile(ctx, sum, path)
	return sum.pin(filepath.Base(path)), err
}

// verify returns an error unless the file at path is the pinned one.
func (p pin) verify(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() != p.size {
		return fmt.Errorf("%q has %d bytes in place of %d", path, info.Size(), p.size)
	}
	got, err := measure(ctx, path)
	if err != nil {
		return err
	}
	return p.compare(got, path)
}

func (p pin) compare(got pin, label string) error {
	if got.sha256 != p.sha256 {
		return fmt.Errorf("%q %w: SHA-256 %s in place of %s", label, errChecksum, got.sha256, p.sha256)
	}
	return nil
}

// verify checks each installed file of the entry.
func (e entry) verify(ctx context.Context) error {
	for _, file := range e.files {
		if err := file.verify(ctx, e.path(file)); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(ctx context.Context, w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return copyUntilDone(ctx, w, file)
}

// copyUntilDone is io.Copy that stops when ctx is cancelled.
func copyUntilDone(ctx context.Context, w io.Writer, r io.Reader) error {
	_, err := io.CopyBuffer(writerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return w.Write(p)
	}), struct{ io.Reader }{r}, make([]byte, 256<<10))
	return err
}

type writerFunc func(p []byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// save writes r to a new file, which it removes unless it matches the pin.
func (p pin) save(ctx context.Context, r io.Reader, path string) error {
	os.Remove(path) // an interrupted setup may have left a link here
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err = p.copy(ctx, file, r); err == nil {
		err = file.Sync()
	}
	if err != nil {
		os.Remove(path)
	}
	return explainFullDisk(err, filepath.Dir(path))
}

// copy copies r to w, and then fails unless that was the pinned file.
func (p pin) copy(ctx context.Context, w io.Writer, r io.Reader) error {
	sum := newChecksum()
	if err := copyUntilDone(ctx, io.MultiWriter(w, sum), io.LimitReader(r, p.size+1)); err != nil {
		return err
	}
	return p.compare(sum.pin(p.name), p.name)
}

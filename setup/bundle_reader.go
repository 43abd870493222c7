package setup

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A bundleReader is a bundle that has been read up to the end of its valid manifest.
type bundleReader struct {
	*manifest
	archive *tar.Reader
	plain   io.Reader // what archive reads
}

// readBundle opens a bundle for use, and says in its errors what is wrong with it.
func readBundle(path string, use func(*bundleReader) error) error {
	err := func() error {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return errors.New("it is no regular file")
		}
		file, err := os.Open(path)
		if err != nil {
			return withoutPath(err)
		}
		defer file.Close()
		return readArchive(file, use)
	}()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, zstd.ErrMagicMismatch):
		err = errors.New("it is not a zstd archive")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		err = errors.New("it is cut short\ncopy it again")
	case errors.Is(err, errChecksum), errors.Is(err, zstd.ErrCRCMismatch):
		err = fmt.Errorf("it is damaged: %w\ncopy it again", err)
	}
	return fmt.Errorf("cannot use the bundle %q: %w", path, err)
}

func readArchive(r io.Reader, use func(*bundleReader) error) error {
	plain, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindowSize), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer plain.Close()
	archive := tar.NewReader(plain)
	m, err := readManifest(archive)
	if err != nil {
		return err
	}
	return use(&bundleReader{m, archive, plain})
}

// extract calls take while the archive is at each file of the manifest, and
// fails unless it holds exactly those.
func (b *bundleReader) extract(take func(member) error) error {
	awaited := slices.Clone(b.Files)
	for {
		header, err := nextFile(b.archive)
		if err == io.EOF && len(awaited) == 0 {
			break
		} else if err != nil {
			return err
		}
		i := slices.IndexFunc(awaited, func(file member) bool { return file.Path == header.Name && file.Size == header.Size })
		if i < 0 {
			return fmt.Errorf("its manifest lists no %q of %d bytes", header.Name, header.Size)
		}
		if err := take(awaited[i]); err != nil {
			return err
		}
		awaited = slices.Delete(awaited, i, i+1)
	}
	// Reading on to the end makes zstd verify its own checksum. tar pads to whole records.
	const maxPadding = 64 << 10
	padding, err := io.ReadAll(io.LimitReader(b.plain, maxPadding))
	if err == nil && (len(padding) == maxPadding || slices.ContainsFunc(padding, func(b byte) bool { return b != 0 })) {
		return errors.New("it goes on after its last file")
	}
	return err
}

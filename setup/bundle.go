package setup

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"saysh/internal/files"
	"saysh/internal/shell"
	"saysh/internal/term"
	"saysh/model/gguf"
)

// A Binary is a saysh executable.
type Binary struct {
	Path  string
	Build string // from BuildName
}

// packed is a member of a bundle with the way to read it.
type packed struct {
	member
	open func() (io.ReadCloser, error)
}

// Bundle writes one archive with the binary and a model, named as for Locate.
// The same files give the same archive.
func (in Installer) Bundle(ctx context.Context, output, model string, binary Binary) error {
	if err := checkReplaceable(output); err != nil {
		return err
	}
	located, err := Locate(model)
	if err != nil {
		return err
	}
	contents, err := gather(ctx, located, binary)
	if err != nil {
		return err
	}
	m := manifest{Version: bundleVersion, Build: binary.Build, Model: located.Name}
	for _, file := range contents {
		m.Files = append(m.Files, file.member)
		in.Streams.Notef("Pack      %s (%s)", term.VisibleLine(file.Path), formatSize(file.Size))
	}
	if err := m.validate(); err != nil {
		return fmt.Errorf("cannot bundle %s: %w\n`saysh doctor` says how to mend it", located.Name, err)
	}
	if in.DryRun {
		return nil
	}
	listing, _ := json.MarshalIndent(m, "", "  ")
	contents = slices.Insert(contents, 0, packBytes(manifestPath, append(listing, '\n')))
	// A bundle holds nothing private, and is made to be handed on.
	if err := files.Replace(output, 0o666, func(w io.Writer) error { return writeBundle(ctx, w, contents) }); err != nil {
		return fmt.Errorf("cannot write %q: %w", output, withoutPath(err))
	}
	in.Streams.Notef("Wrote %s (%s), for %s. To install it:\n  saysh setup --from %s\nor, where there is no saysh yet:\n  mkdir -p ~/.local && tar -xf %[4]s -C ~/.local",
		term.VisibleLine(output), formatSize(sizeOf(output)), binary.Build, shell.QuoteName(filepath.Base(output)))
	return nil
}

// checkReplaceable keeps a slip of the hand from overwriting anything but an older bundle.
func checkReplaceable(output string) error {
	info, err := os.Stat(output)
	if err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	if readBundle(output, func(*bundleReader) error { return nil }) != nil {
		return fmt.Errorf("%q exists and is not a bundle\nname a new file, such as saysh.tar.zst", output)
	}
	return nil
}

// gather measures the files that go into a bundle.
func gather(ctx context.Context, model Model, binary Binary) ([]packed, error) {
	if err := gguf.Check(model.Path); err != nil {
		return nil, err
	}
	type source struct{ inBundle, path string }
	sources := []source{{bundleBinary, binary.Path}}
	switch e, known := lookUp(model.Name); {
	case !known:
		sources = append(sources, source{bundlePath(filepath.Join(ownDir(), model.Name)), model.Path})
	case e.name != Tiny:
		sources = append(sources, source{bundlePath(e.path(e.files[0])), model.Path})
	default:
		if finding := checkModel(ctx, model); finding.Fix != "" {
			return nil, fmt.Errorf("cannot bundle tiny: %s\ntry: %s", finding.Detail, finding.Fix)
		}
		sources = append(sources, source{bundlePath(model.Path), model.Path})
		for _, file := range e.files {
			sources = append(sources, source{bundlePath(e.path(file)), e.path(file)})
		}
	}
	var contents []packed
	for _, s := range sources {
		got, err := measure(ctx, s.path)
		if err != nil {
			return nil, err
		}
		contents = append(contents, packed{member{s.inBundle, got.size, got.sha256}, func() (io.ReadCloser, error) { return os.Open(s.path) }})
	}
	return append(contents, packBytes(bundleModels+indexName, encodeIndex(model.Name))), nil
}

func packBytes(inBundle string, data []byte) packed {
	sum := newChecksum()
	sum.Write(data)
	return packed{member{inBundle, sum.size, sum.pin(inBundle).sha256}, func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(data)), nil
	}}
}

func writeBundle(ctx context.Context, w io.Writer, contents []packed) error {
	compressed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(compressed)
	folders := map[string]bool{path.Dir(bundleBinary): true} // tar would reset the mode of a folder that is listed
	for _, p := range contents {
		if err := p.write(ctx, archive, folders); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return compressed.Close()
}

// write adds the file, after those of its folders that are not listed yet.
func (p packed) write(ctx context.Context, archive *tar.Writer, listed map[string]bool) error {
	modified := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC) // fixed, and not so old that tar warns
	headers := []*tar.Header{{Typeflag: tar.TypeReg, Name: p.Path, Size: p.Size, Mode: 0o600, ModTime: modified}}
	if p.Path == bundleBinary {
		headers[0].Mode = 0o755
	}
	for dir := path.Dir(p.Path); !listed[dir] && path.Dir(dir) != "."; dir = path.Dir(dir) {
		listed[dir] = true
		headers = append(headers, &tar.Header{Typeflag: tar.TypeDir, Name: dir + "/", Mode: 0o700, ModTime: modified})
	}
	for _, header := range slices.Backward(headers) {
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
	}
	source, err := p.open()
	if err != nil {
		return err
	}
	defer source.Close()
	return p.pin().copy(ctx, archive, source)
}

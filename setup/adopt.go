package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"saysh/internal/files"
	"saysh/internal/term"
	"saysh/model/gguf"
)

// An arrival is a verified file on this machine and the place that it will have.
type arrival struct {
	pin
	source, path string
}

// Adopt installs a GGUF file, or a folder with the files of tiny's base, and
// makes it the default. It links to the files unless it is to copy them. If
// size is not empty, the files must be that model's.
func (in Installer) Adopt(ctx context.Context, path, size string, copy bool) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	name, arrivals, err := identify(ctx, path)
	if err != nil {
		return err
	}
	if size != "" && !strings.EqualFold(size, name) {
		return fmt.Errorf("%q does not have the checksum of %s\ncopy it again, or leave out --size", path, size)
	}
	if _, known := lookUp(name); !known && in.TryModel != nil {
		if err := in.TryModel(path); err != nil {
			return err
		}
	}
	verb, toStore := "Link", int64(0)
	if name == Tiny && !files.Exists(mergedPath()) {
		toStore = mergedSize
	}
	for _, a := range arrivals {
		if copy {
			verb, toStore = "Copy", toStore+a.size
		}
		in.Streams.Notef("%s      %s (%s)", verb, term.VisibleLine(a.source), formatSize(a.size))
	}
	if e, ok := lookUp(name); ok {
		in.Streams.Notef("Verified  %s: %s\nLicence   %s", e.name, e.about, e.licence)
	}
	if in.DryRun {
		return nil
	}
	if err := requireSpace(modelsDir(), toStore); err != nil {
		return err
	}
	return in.exclusively(ctx, func() error {
		for _, a := range arrivals {
			if err := a.install(ctx, copy); err != nil {
				return err
			}
		}
		return in.finish(ctx, name)
	})
}

// identify verifies what lies at path, and returns the name that it will have.
func identify(ctx context.Context, path string) (string, []arrival, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil, fmt.Errorf("%q does not exist", path)
	case err != nil:
		return "", nil, err
	case info.IsDir():
		arrivals, err := identifyBase(ctx, path)
		return Tiny, arrivals, err
	case strings.HasSuffix(path, ".safetensors"):
		return "", nil, fmt.Errorf("%q %w\nfor the base of tiny, name its folder", path, gguf.ErrNotGGUF)
	}
	if err := gguf.Check(path); err != nil {
		return "", nil, err
	}
	got, err := measure(ctx, path)
	if err != nil {
		return "", nil, err
	}
	if e, ok := published(func(file pin) bool { return file.sha256 == got.sha256 }); ok {
		return e.name, []arrival{{got, path, e.path(e.files[0])}}, nil
	}
	if e, ok := published(func(file pin) bool { return file.name == got.name }); ok {
		return "", nil, fmt.Errorf("%w\ncopy it again; if it is meant to be another model, give it another name", e.files[0].compare(got, path))
	}
	name := freeName(ctx, got)
	return name, []arrival{{got, path, filepath.Join(ownDir(), name)}}, nil
}

// freeName names a user's model so that it replaces no other.
func freeName(ctx context.Context, file pin) string {
	name := ownName(file.name)
	if err := file.verify(ctx, filepath.Join(ownDir(), name)); err == nil || errors.Is(err, fs.ErrNotExist) {
		return name
	}
	return ownName(strings.TrimSuffix(name, ".gguf") + "-" + file.sha256[:8])
}

func identifyBase(ctx context.Context, dir string) (arrivals []arrival, err error) {
	e := tinyEntry()
	for _, file := range e.files {
		source := filepath.Join(dir, file.name)
		if err := file.verify(ctx, source); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%q has no %s\nname a GGUF file, or a folder with the files that `saysh setup --print-urls` lists for tiny", dir, file.name)
		} else if err != nil {
			return nil, err
		}
		arrivals = append(arrivals, arrival{file, source, e.path(file)})
	}
	return arrivals, nil
}

func (a arrival) install(ctx context.Context, copy bool) error {
	// A link must not replace a good file of ours: that may be its own target.
	if info, err := os.Lstat(a.path); err == nil && info.Mode().IsRegular() && a.verify(ctx, a.path) == nil {
		return nil
	}
	staged := filepath.Join(incomingDir(), "adopted")
	if copy {
		if err := a.saveFile(ctx, a.source, staged); err != nil {
			return err
		}
		return place(staged, a.path)
	}
	target, err := filepath.EvalSymlinks(a.source)
	if err != nil {
		return err
	}
	os.Remove(staged)
	if err := os.Symlink(target, staged); err != nil {
		return err
	}
	return place(staged, a.path)
}

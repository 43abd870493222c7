package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"saysh/internal/files"
)

// ErrNoModel is wrapped by every error that means that the model asked for is
// not there.
var ErrNoModel = errors.New("no model")

// A Model is a GGUF file that is ready to load.
type Model struct {
	// Name is a name from the catalogue, or else a file name that ends in ".gguf".
	Name string
	// Path is absolute.
	Path string
	// Profile is the catalogue's prompt profile for it; see model.ProfileNamed.
	Profile string
}

// Locate finds a model by its name in the catalogue, the name of an installed
// file, or a path. The empty name is the model that was set up last. It hashes
// nothing and uses no network, but it takes a few seconds to rebuild tiny when
// this binary has another adapter than the installed file.
func Locate(name string) (Model, error) {
	if strings.Contains(name, "/") {
		return locatePath(name)
	}
	if err := files.CheckPrivate(modelsDir()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Model{}, err
	}
	if name == "" {
		var err error
		if name, err = defaultName(); err != nil {
			return Model{}, err
		}
	}
	if e, ok := lookUp(name); ok {
		return e.locate()
	}
	if isPath(name) {
		return locatePath(name)
	}
	_, err := statInstalled(ownPath(name), "saysh setup --model PATH")
	return Model{Name: ownName(name), Path: ownPath(name)}, err
}

// NamesFile reports whether Locate takes name for a path, and there is a file at it.
func NamesFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && isPath(name)
}

// isPath lets the catalogue and the installed models win over a file in the working folder.
func isPath(name string) bool {
	_, published := lookUp(name)
	return strings.Contains(name, "/") || !published && !files.Exists(ownPath(name))
}

func ownPath(name string) string { return filepath.Join(ownDir(), ownName(name)) }

// Installed returns the names of the installed models, each fit for Locate:
// those of the catalogue in its order, then the user's own.
func Installed() []string {
	var names []string
	for _, e := range catalogue {
		if e.installed() {
			names = append(names, e.name)
		}
	}
	for _, path := range matching(ownDir(), "*.gguf") {
		names = append(names, filepath.Base(path))
	}
	return names
}

func defaultName() (string, error) {
	name, err := readDefault()
	if err != nil {
		return "", err
	}
	installed := Installed()
	switch {
	case slices.Contains(installed, name):
		return name, nil
	case len(installed) > 0:
		return installed[0], nil
	}
	return "", fmt.Errorf("%w is installed\nget one with `saysh setup`, or see `saysh setup --print-urls` if this machine is offline", ErrNoModel)
}

func (e entry) installed() bool {
	if e.name == Tiny && len(mergedFiles()) > 0 {
		return true
	}
	return !slices.ContainsFunc(e.files, func(file pin) bool { return !files.Exists(e.path(file)) })
}

func (e entry) locate() (Model, error) {
	if !e.installed() {
		return Model{}, fmt.Errorf("%w %q is installed\nget it with `%s`", ErrNoModel, e.name, e.installCommand())
	}
	if e.name == Tiny {
		path, err := locateTiny(context.Background())
		return Model{Tiny, path, e.profile}, err
	}
	file := e.files[0]
	info, err := statInstalled(e.path(file), e.installCommand())
	if err == nil && info.Size() != file.size {
		err = fmt.Errorf("%w to use: %q has %d bytes in place of %d\nmend it with `%s`", ErrNoModel, e.path(file), info.Size(), file.size, e.installCommand())
	}
	return Model{e.name, e.path(file), e.profile}, err
}

// statInstalled explains a link whose target has gone, as on an unplugged drive.
func statInstalled(path, mend string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if target, _ := os.Readlink(path); target != "" && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w at %q, which setup linked to\nput it back, or run `%s`", ErrNoModel, target, mend)
	}
	return info, err
}

func locatePath(name string) (Model, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return Model{}, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Model{}, fmt.Errorf("%w %q\nname one of %s, or the path of a GGUF file", ErrNoModel, name, strings.Join(Sizes(), ", "))
	case err != nil:
		return Model{}, err
	case !info.Mode().IsRegular():
		return Model{}, fmt.Errorf("%w at %q, which is not a file\nname a GGUF file", ErrNoModel, name)
	}
	// A published model needs its own prompt wherever it lies. Caches name it by its hash.
	base := filepath.Base(path)
	if e, ok := published(func(file pin) bool {
		return info.Size() == file.size && (base == file.name || strings.HasSuffix(base, file.sha256))
	}); ok {
		return Model{e.name, path, e.profile}, nil
	}
	return Model{Name: ownName(base), Path: path}, nil
}

// ownName keeps a user's model from being taken for one of the catalogue.
func ownName(file string) string { return strings.TrimSuffix(file, ".gguf") + ".gguf" }

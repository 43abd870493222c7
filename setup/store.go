package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"saysh/internal/files"
)

func modelsDir() string { return filepath.Join(files.DataDir(), "models") }

// ownDir holds the models that are not in the catalogue.
func ownDir() string { return filepath.Join(modelsDir(), "own") }

// incomingDir holds files that are not verified yet.
func incomingDir() string { return filepath.Join(modelsDir(), "incoming") }

const (
	indexName = "index.json"
	// indexVersion covers the layout of the whole models folder.
	indexVersion = 1
)

// index records which of the installed models was set up last.
type index struct {
	Version int    `json:"version"`
	Default string `json:"default"`
}

// readDefault returns "" if no default is recorded. A damaged index counts as
// none: the models themselves say all else.
func readDefault() (string, error) {
	path := filepath.Join(modelsDir(), indexName)
	text, err := files.ReadPrivateText(path, 1<<16)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	var saved index
	if json.Unmarshal([]byte(text), &saved) == nil && saved.Version > indexVersion {
		return "", fmt.Errorf("%q has format %d, and this saysh knows only %d\nuse a newer saysh", path, saved.Version, indexVersion)
	}
	return saved.Default, nil
}

func encodeIndex(name string) []byte {
	data, _ := json.Marshal(index{indexVersion, name})
	return append(data, '\n')
}

func writeDefault(name string) error {
	return files.WritePrivate(filepath.Join(modelsDir(), indexName), encodeIndex(name))
}

// lock waits until no other process holds the lock file at path, and calls
// waiting once if it has to.
func lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	if err := files.MakePrivateDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	held := flock.New(path)
	locked, err := held.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = held.TryLockContext(ctx, 100*time.Millisecond)
	}
	return func() { held.Close() }, err
}

// place moves a verified file or link to where it is used.
func place(staged, path string) error {
	if err := files.MakePrivateDir(filepath.Dir(path)); err != nil {
		return err
	}
	return os.Rename(staged, path)
}

// matching lists the entries of dir that fit a pattern. Unlike filepath.Glob,
// it takes dir literally.
func matching(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// Package testmodel gives tests and benchmarks the real tiny model. It lives in
// a cache of the build's own, apart from any saysh that the developer uses.
package testmodel

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// CacheDir is where the Makefile keeps what it fetches and builds.
func CacheDir() string {
	base, _ := os.UserCacheDir()
	return filepath.Join(base, "saysh-dev")
}

// TinyPath returns the tiny model that `make test-model` has set up.
func TinyPath() (string, error) {
	path := filepath.Join(CacheDir(), "tiny.gguf")
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the tests need the tiny model\ntry: make test-model")
	}
	return path, nil
}

// Tiny is TinyPath for a test, which fails without the model.
func Tiny(t testing.TB) string {
	t.Helper()
	path, err := TinyPath()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

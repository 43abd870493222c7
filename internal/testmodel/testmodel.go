// Package testmodel gives tests and benchmarks real models and the real peer.
// They live in a cache of the build's own, apart from any saysh that the
// developer uses, and the Makefile puts them there.
package testmodel

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// An Artefact is a file in the cache.
type Artefact struct{ name, target string }

// The artefacts.
var (
	Tiny            = Artefact{"tiny.gguf", "test-model"}
	StandIn         = Artefact{"stand-in.gguf", "bench"}
	Peer            = Artefact{"peer/venv/bin/whatisit", "peer"}
	NativeServer    = Artefact{"peer/native/llama-server", "peer"}
	AVX2Server      = Artefact{"peer/avx2/llama-server", "peer"}
	Qwen2Vocabulary = Artefact{"peer/ggml-vocab-qwen2.gguf", "peer"}
	OllamaProgram   = Artefact{"ollama/bin/ollama", "ollama"}
)

// CacheDir is the Makefile's CACHE.
func CacheDir() string {
	if dir := os.Getenv("SAYSH_DEV_CACHE"); dir != "" {
		return dir
	}
	base, _ := os.UserCacheDir()
	return filepath.Join(base, "saysh-dev")
}

// Place returns where the artefact belongs.
func (a Artefact) Place() string { return filepath.Join(CacheDir(), a.name) }

// Find returns the artefact's path, or an error that says how to make it.
func (a Artefact) Find() (string, error) {
	path := a.Place()
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s is missing: run `make %s`", a.name, a.target)
	}
	return path, nil
}

// Path is Find for a test, which is skipped without the artefact.
func (a Artefact) Path(t testing.TB) string {
	t.Helper()
	path, err := a.Find()
	if err != nil {
		t.Skip(err)
	}
	return path
}

package local

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"saysh/internal/files"
	"saysh/llama"
)

// savedState is the cache file for the state of a model's fixed prompt. The
// file is a seal and then the state. The seal is a hash of the state and of
// all that it depends on, so one check finds both a stale and a damaged file.
type savedState struct {
	path string
	key  string
}

func newSavedState(options Options, tokens []llama.Token) savedState {
	weights, err := files.Stamp(options.Path)
	binary, errBinary := files.BinaryStamp()
	if err != nil || errBinary != nil || options.CacheDir == "" {
		return savedState{}
	}
	name := sha256.Sum256([]byte(options.Path))
	return savedState{
		path: filepath.Join(options.CacheDir, fmt.Sprintf("prompt-%x.state", name[:8])),
		key:  fmt.Sprintln("format 1", weights, binary, Kernels(options.Kernels), tokens),
	}
}

func (s savedState) seal(state []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(s.key))
	hash.Write(state)
	return hash.Sum(nil)
}

func (s savedState) read() (state []byte, ok bool) {
	if files.CheckPrivate(s.path) != nil {
		return nil, false
	}
	data, err := os.ReadFile(s.path)
	if err != nil || len(data) < sha256.Size {
		return nil, false
	}
	state = data[sha256.Size:]
	return state, bytes.Equal(data[:sha256.Size], s.seal(state))
}

// write may fail unnoticed: without the file, the next start is only slower.
func (s savedState) write(state []byte) {
	if s.path != "" {
		_ = files.WritePrivate(s.path, append(s.seal(state), state...))
	}
}

// Package tiny is saysh's own small model: a LoRA adapter for
// SmolLM2-135M-Instruct, and the merge that makes a GGUF file of a base model
// and an adapter.
package tiny

import (
	_ "embed"
	"io"
	"strings"
)

//go:generate sh -c "sha256sum adapter.safetensors > adapter.sha256"

var (
	//go:embed adapter.safetensors
	adapter string
	//go:embed adapter.sha256
	adapterSum string
)

// MergeVersion changes whenever a merge would write other bytes than before.
const MergeVersion = "v1"

// Adapter returns the safetensors file that is embedded in the binary.
func Adapter() io.ReaderAt { return strings.NewReader(adapter) }

// Version names what a merge with the embedded adapter gives. It costs nothing
// to compute, and is fit for a file name.
func Version() string { return MergeVersion + "-" + adapterSum[:12] }

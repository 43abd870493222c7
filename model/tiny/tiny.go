// Package tiny is saysh's own small model: a LoRA adapter for
// SmolLM2-135M-Instruct, and the merge that makes a GGUF file of a base model
// and an adapter.
package tiny

import (
	_ "embed"
	"strings"
)

//go:generate sh -c "cat adapter.safetensors shortlist.json | sha256sum > embedded.sha256"

var (
	//go:embed adapter.safetensors
	adapter string
	//go:embed shortlist.json
	shortlist string
	//go:embed embedded.sha256
	embeddedSum string
)

// MergeVersion changes whenever a merge would write other bytes than before.
const MergeVersion = "v1"

// Embedded returns the merge that makes tiny of its base, with the adapter in the binary.
func Embedded(base string) Merge {
	return Merge{Base: base, Adapter: strings.NewReader(adapter), Shortlist: shortlist}
}

// Version names what a merge with the embedded adapter gives. It costs nothing
// to compute, and is fit for a file name.
func Version() string { return MergeVersion + "-" + embeddedSum[:12] }

// Package setup gets models onto this machine and finds them again: the
// catalogue, downloads, the air-gap bundle, and doctor's checks.
package setup

import (
	"fmt"
	"path/filepath"
	"strings"
)

// The names in the catalogue that code refers to.
const (
	Default = "1.5b"
	Tiny    = "tiny"
)

// An entry is a model that setup knows how to get.
type entry struct {
	name, about, licence string
	profile              string // how it is prompted
	repo, revision       string
	folder               string // under the models folder; empty for a lone GGUF file
	files                []pin
}

// A pin is one file of a repository, exactly.
type pin struct {
	name   string
	size   int64
	sha256 string
}

// catalogue is in order of preference.
var catalogue = []entry{{
	name: Default, profile: "nl2sh", about: "Qwen2.5-Coder 1.5B, tuned for shell commands by whatisit", licence: "Apache-2.0",
	repo: "ThorOdinson246/nl2sh-1.5b-Q4_K_M", revision: "36a06980dccf66995c8544aa4e33bf060cb26299",
	files: []pin{{"nl2sh-1.5b-Q4_K_M.gguf", 986048000, "6f8a17a11129a31074c944f4c2602453fafd9de43bdaeb1630a8f511ec820f71"}},
}, {
	name: "3b", profile: "nl2sh", about: "Qwen2.5-Coder 3B, tuned for shell commands by whatisit",
	licence: "Qwen Research License, for NON-COMMERCIAL use only",
	repo:    "ThorOdinson246/nl2sh-3b-Q4_K_M", revision: "main",
	files: []pin{{"nl2sh-3b-Q4_K_M.gguf", 1929902464, "e36f4e610276e2197f02be7b47bd871f47e29fde8d74b0387c90a5939130d884"}},
}, {
	name: Tiny, profile: "comment", about: "SmolLM2-135M-Instruct, merged here with saysh's own adapter", licence: "Apache-2.0",
	repo: "HuggingFaceTB/SmolLM2-135M-Instruct", revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
	folder: "SmolLM2-135M-Instruct",
	files: []pin{
		{"config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"},
		{"tokenizer.json", 2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"},
		{"model.safetensors", 269060552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"},
	},
}}

// Sizes returns the names in the catalogue.
func Sizes() []string {
	var names []string
	for _, e := range catalogue {
		names = append(names, e.name)
	}
	return names
}

// CheckSize returns an error unless name is in the catalogue, in any letter case.
func CheckSize(name string) error {
	if _, ok := lookUp(name); !ok {
		return fmt.Errorf("unknown size %q\nthe sizes are %s", name, strings.Join(Sizes(), ", "))
	}
	return nil
}

func lookUp(name string) (entry, bool) {
	for _, e := range catalogue {
		if strings.EqualFold(e.name, name) {
			return e, true
		}
	}
	return entry{}, false
}

// published returns the entry whose GGUF file satisfies match.
func published(match func(pin) bool) (entry, bool) {
	for _, e := range catalogue {
		if e.name != Tiny && match(e.files[0]) {
			return e, true
		}
	}
	return entry{}, false
}

func (e entry) dir() string { return filepath.Join(modelsDir(), e.folder) }

// path returns where a file of the entry is installed.
func (e entry) path(file pin) string { return filepath.Join(e.dir(), file.name) }

// installCommand is what a user types to install or to mend the entry.
func (e entry) installCommand() string { return "saysh setup --size " + e.name }

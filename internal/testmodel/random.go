package testmodel

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"saysh/llama"
	"saysh/model/gguf"
)

// chatML is a Jinja template that writes what Qwen2.5's own does for a chat
// with a system message.
const chatML = `{%- for m in messages -%}{{- '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' -}}{%- endfor -%}` +
	`{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\n' -}}{%- endif -%}`

// RandomQwen2 writes a small model with the 1.5B's architecture and real
// vocabulary, and returns its path. It speaks nonsense, always the same.
func RandomQwen2(t testing.TB) string {
	t.Helper()
	return writeRandom(t, Qwen2Vocabulary.Path(t), gguf.F32, 2, 128)
}

// RandomQuantised returns the paths of a random model of one layer in each of
// the catalogue's quantisations.
func RandomQuantised(t testing.TB) map[string]string {
	t.Helper()
	q8 := writeRandom(t, Tiny.Path(t), gguf.Q8_0, 1, 256)
	q4 := filepath.Join(t.TempDir(), "q4.gguf")
	if err := llama.QuantiseQ4KM(q8, q4); err != nil {
		t.Fatal(err)
	}
	return map[string]string{"Q8_0": q8, "Q4_K_M": q4}
}

// writeRandom writes a Qwen2 model with the vocabulary of another file.
func writeRandom(t testing.TB, vocabularyPath string, storage gguf.Type, layers, width int) string {
	t.Helper()
	file, err := os.Open(vocabularyPath)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	metadata, _, err := readHeader(file)
	if err != nil {
		t.Fatal(err)
	}
	maps.DeleteFunc(metadata, func(key string, _ any) bool { return !strings.HasPrefix(key, "tokenizer.") })
	kvWidth, feedForward := headSize, 3*width
	maps.Copy(metadata, gguf.Metadata{
		"general.architecture":                   "qwen2",
		"qwen2.context_length":                   uint32(4096),
		"qwen2.block_count":                      uint32(layers),
		"qwen2.embedding_length":                 uint32(width),
		"qwen2.feed_forward_length":              uint32(feedForward),
		"qwen2.attention.head_count":             uint32(width / headSize),
		"qwen2.attention.head_count_kv":          uint32(1),
		"qwen2.attention.layer_norm_rms_epsilon": float32(1e-6),
		"qwen2.rope.freq_base":                   float32(1e6),
		"tokenizer.chat_template":                chatML,
	})

	var tensors []gguf.Tensor
	random := rand.New(rand.NewPCG(1, 2))
	add := func(name string, shape ...int) {
		tensors = append(tensors, tensor(name, storage, shape, func(index int, row []float32) {
			spread := 1.0
			if len(shape) == 2 {
				spread = 1 / math.Sqrt(float64(len(row)))
			}
			if name == "output.weight" && (index < 32 || index >= 90) {
				spread /= 4 // a few letters win, and rarely by a hair
			}
			for i := range row {
				row[i] = float32(random.NormFloat64() * spread)
			}
		}))
	}
	add("token_embd.weight", len(metadata[tokensKey].([]string)), width)
	add("output.weight", len(metadata[tokensKey].([]string)), width)
	add("output_norm.weight", width)
	for layer := range layers {
		name := func(part string) string { return fmt.Sprintf("blk.%d.%s", layer, part) }
		add(name("attn_norm.weight"), width)
		add(name("attn_q.weight"), width, width)
		add(name("attn_q.bias"), width)
		add(name("attn_k.weight"), kvWidth, width)
		add(name("attn_k.bias"), kvWidth)
		add(name("attn_v.weight"), kvWidth, width)
		add(name("attn_v.bias"), kvWidth)
		add(name("attn_output.weight"), width, width)
		add(name("ffn_norm.weight"), width)
		add(name("ffn_gate.weight"), feedForward, width)
		add(name("ffn_up.weight"), feedForward, width)
		add(name("ffn_down.weight"), width, feedForward)
	}
	path := filepath.Join(t.TempDir(), "random-qwen2.gguf")
	if err := write(path, metadata, tensors); err != nil {
		t.Fatal(err)
	}
	return path
}

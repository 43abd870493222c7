package testmodel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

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
	file, err := os.Open(Qwen2Vocabulary.Path(t))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	metadata, _, err := readHeader(file)
	if err != nil {
		t.Fatal(err)
	}
	const layers, width, kvWidth, feedForward = 2, 128, 64, 256
	metadata["qwen2.block_count"] = uint32(layers)
	metadata["qwen2.embedding_length"] = uint32(width)
	metadata["qwen2.feed_forward_length"] = uint32(feedForward)
	metadata["qwen2.attention.head_count"] = uint32(width / headSize)
	metadata["qwen2.attention.head_count_kv"] = uint32(kvWidth / headSize)
	metadata["tokenizer.chat_template"] = chatML

	var tensors []gguf.Tensor
	random := rand.New(rand.NewPCG(1, 2))
	add := func(name string, shape ...int) {
		tensors = append(tensors, tensor(name, gguf.F32, shape, func(_ int, row []float32) {
			spread := 1.0
			if len(shape) == 2 {
				spread = 1 / math.Sqrt(float64(len(row)))
			}
			for i := range row {
				row[i] = float32(random.NormFloat64() * spread)
			}
		}))
	}
	add("token_embd.weight", len(metadata[tokensKey].([]string)), width)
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

package tiny

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"saysh/model/gguf"
)

// config is a base model's config.json.
type config struct {
	Architecture string  `json:"model_type"`
	Layers       uint32  `json:"num_hidden_layers"`
	Context      uint32  `json:"max_position_embeddings"`
	Width        uint32  `json:"hidden_size"`
	FeedForward  uint32  `json:"intermediate_size"`
	Heads        uint32  `json:"num_attention_heads"`
	KVHeads      uint32  `json:"num_key_value_heads"`
	HeadSize     uint32  `json:"head_dim"`
	Vocabulary   uint32  `json:"vocab_size"`
	NormEpsilon  float32 `json:"rms_norm_eps"`
	RopeTheta    float32 `json:"rope_theta"`
	OldRope      *rope   `json:"rope_scaling"`
	Rope         *rope   `json:"rope_parameters"` // transformers 5 keeps rope_theta here too
	BOS          any     `json:"bos_token_id"`
	EOS          any     `json:"eos_token_id"`
	Pad          any     `json:"pad_token_id"`
}

type rope struct {
	Type    string  `json:"rope_type"`
	OldType string  `json:"type"`
	Theta   float32 `json:"rope_theta"`
	Factor  float64 `json:"factor"`
	Low     float64 `json:"low_freq_factor"`
	High    float64 `json:"high_freq_factor"`
	Context float64 `json:"original_max_position_embeddings"`
}

func readConfig(base string) (*config, error) {
	var c config
	if err := readJSON(base, "config.json", &c); err != nil {
		return nil, err
	}
	if c.Architecture != "llama" && c.Architecture != "qwen2" {
		return nil, fmt.Errorf("the architecture is %q, and only llama and qwen2 can be merged", c.Architecture)
	}
	if c.Heads == 0 || c.Width < c.Heads {
		return nil, fmt.Errorf("config.json gives %d heads for a width of %d", c.Heads, c.Width)
	}
	c.KVHeads = cmp.Or(c.KVHeads, c.Heads)
	c.HeadSize = cmp.Or(c.HeadSize, c.Width/c.Heads)
	c.Rope = cmp.Or(c.Rope, c.OldRope, &rope{})
	c.Rope.Theta = cmp.Or(c.Rope.Theta, c.RopeTheta, 10000)
	c.Rope.Type = cmp.Or(c.Rope.Type, c.Rope.OldType, "default")
	if c.Rope.Type != "default" && c.Rope.Type != "llama3" {
		return nil, fmt.Errorf("rope scaling of type %q cannot be merged", c.Rope.Type)
	}
	return &c, nil
}

func readJSON(dir, name string, into any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (c *config) metadata() gguf.Metadata {
	prefix := c.Architecture + "."
	return gguf.Metadata{
		"general.architecture":                      c.Architecture,
		"general.type":                              "model",
		"general.quantization_version":              uint32(2),
		prefix + "block_count":                      c.Layers,
		prefix + "context_length":                   c.Context,
		prefix + "embedding_length":                 c.Width,
		prefix + "feed_forward_length":              c.FeedForward,
		prefix + "vocab_size":                       c.Vocabulary,
		prefix + "attention.head_count":             c.Heads,
		prefix + "attention.head_count_kv":          c.KVHeads,
		prefix + "attention.key_length":             c.HeadSize,
		prefix + "attention.value_length":           c.HeadSize,
		prefix + "attention.layer_norm_rms_epsilon": c.NormEpsilon,
		prefix + "rope.dimension_count":             c.HeadSize,
		prefix + "rope.freq_base":                   c.Rope.Theta,
	}
}

// ggufName translates a tensor's name from transformers' to llama.cpp's.
func ggufName(name string) (string, error) {
	translated := strings.NewReplacer(
		"model.embed_tokens.", "token_embd.", "model.norm.", "output_norm.", "lm_head.", "output.",
		"model.layers.", "blk.", "input_layernorm.", "attn_norm.", "post_attention_layernorm.", "ffn_norm.",
		"self_attn.q_proj.", "attn_q.", "self_attn.k_proj.", "attn_k.", "self_attn.v_proj.", "attn_v.",
		"self_attn.o_proj.", "attn_output.",
		"mlp.gate_proj.", "ffn_gate.", "mlp.up_proj.", "ffn_up.", "mlp.down_proj.", "ffn_down.",
	).Replace(name)
	if translated == name || strings.Contains(translated, "self_attn.") || strings.Contains(translated, "mlp.") {
		return "", fmt.Errorf("tensor %q has no place in this architecture", name)
	}
	return translated, nil
}

// interleaved reports whether llama.cpp wants a tensor's outputs reordered. For
// Llama it rotates neighbouring values, where transformers pairs the two halves
// of a head.
func (c *config) interleaved(name string) bool {
	return c.Architecture == "llama" && (strings.Contains(name, ".q_proj.") || strings.Contains(name, ".k_proj."))
}

// source returns the output that goes to place i of an interleaved tensor.
func (c *config) source(i int) int {
	size := int(c.HeadSize)
	within := i % size
	return i - within + within%2*(size/2) + within/2
}

// ropeFactors is the tensor by which Llama 3 slows its long wavelengths.
func (c *config) ropeFactors() gguf.Tensor {
	r, factors := c.Rope, make([]float32, c.HeadSize/2)
	for i := range factors {
		wavelength := 2 * math.Pi * math.Pow(float64(r.Theta), float64(i)/float64(len(factors)))
		kept := min(max((r.Context/wavelength-r.Low)/(r.High-r.Low), 0), 1)
		factors[i] = float32(1 / ((1-kept)/r.Factor + kept))
	}
	return gguf.Tensor{Name: "rope_freqs.weight", Shape: []int{len(factors)}, Type: gguf.F32,
		Rows: func(emit func([]float32) error) error { return emit(factors) }}
}

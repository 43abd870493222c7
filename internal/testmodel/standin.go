package testmodel

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/x448/float16"

	"saysh/llama"
	"saysh/model/gguf"
)

// The stand-in's dimensions, which give it the 1.5B's weight in bytes.
const (
	standInWidth       = 1536
	standInFeedForward = 8192
	standInHeads       = 24
	standInKVHeads     = 8
	standInVocabulary  = 151936
	headSize           = 64
)

// WriteStandIn pads the tiny model with zeros to the size of the 1.5B, and
// writes it as a Q4_K_M file. It still gives tiny's answers, but each pass
// costs what the 1.5B's does.
func WriteStandIn(tinyPath, path string) error {
	file, err := os.Open(tinyPath)
	if err != nil {
		return err
	}
	defer file.Close()
	metadata, small, err := readHeader(file)
	if err != nil {
		return err
	}
	// The zeros lower the mean square that each norm divides by.
	dilution := float32(metadata["llama.embedding_length"].(uint32)) / standInWidth
	padMetadata(metadata, dilution)

	var tensors []gguf.Tensor
	for _, t := range small.Items() {
		data := make([]byte, t.Size())
		if _, err := file.ReadAt(data, int64(small.Offset+t.Offset)); err != nil {
			return err
		}
		tensors = append(tensors, tensor(t.Name, gguf.Q8_0, paddedShape(t.Name), func(i int, row []float32) {
			if len(t.Shape) == 1 {
				readNorm(row, data, float32(math.Sqrt(float64(dilution))))
			} else if size := len(data) / int(t.Shape[1]); i < int(t.Shape[1]) {
				readQ8(row, data[i*size:][:size])
			}
		}))
	}
	padded, quantised := path+".padded", path+".partial"
	defer os.Remove(padded)
	if err := write(padded, metadata, tensors); err != nil {
		return err
	}
	if err := llama.QuantiseQ4KM(padded, quantised); err != nil {
		return err
	}
	return os.Rename(quantised, path)
}

func padMetadata(metadata gguf.Metadata, dilution float32) {
	const epsilon, unusedToken = "llama.attention.layer_norm_rms_epsilon", 5
	metadata[epsilon] = metadata[epsilon].(float32) * dilution
	metadata["llama.embedding_length"] = uint32(standInWidth)
	metadata["llama.feed_forward_length"] = uint32(standInFeedForward)
	metadata["llama.attention.head_count"] = uint32(standInHeads)
	metadata["llama.attention.head_count_kv"] = uint32(standInKVHeads)
	metadata["llama.vocab_size"] = uint32(standInVocabulary)

	tokens, types := metadata[tokensKey].([]string), metadata[tokenTypesKey].([]int32)
	for len(tokens) < standInVocabulary {
		tokens, types = append(tokens, fmt.Sprintf("[PAD%d]", len(tokens))), append(types, unusedToken)
	}
	metadata[tokensKey], metadata[tokenTypesKey] = tokens, types
}

func paddedShape(tensorName string) []int {
	parts := strings.Split(tensorName, ".")
	switch parts[len(parts)-2] {
	case "token_embd":
		return []int{standInVocabulary, standInWidth}
	case "attn_q", "attn_output":
		return []int{standInHeads * headSize, standInWidth}
	case "attn_k", "attn_v":
		return []int{standInKVHeads * headSize, standInWidth}
	case "ffn_gate", "ffn_up":
		return []int{standInFeedForward, standInWidth}
	case "ffn_down":
		return []int{standInWidth, standInFeedForward}
	}
	return []int{standInWidth}
}

func readNorm(row []float32, data []byte, scale float32) {
	for i := range len(data) / 4 {
		row[i] = scale * math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
}

func readQ8(row []float32, data []byte) {
	for ; len(data) > 0; row, data = row[gguf.BlockSize:], data[2+gguf.BlockSize:] {
		scale := float16.Frombits(binary.LittleEndian.Uint16(data)).Float32()
		for i := range gguf.BlockSize {
			row[i] = scale * float32(int8(data[2+i]))
		}
	}
}

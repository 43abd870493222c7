package tiny

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/model"
	"saysh/model/gguf"
)

// A Merge turns a Hugging Face model and a LoRA adapter into a GGUF file.
type Merge struct {
	// Base is a folder with the config.json, tokenizer.json and safetensors
	// files of a Llama or Qwen2 model.
	Base string
	// Adapter is a safetensors file with peft's tensor names. Each matrix W
	// becomes W + B×A, with no further scale, and the model is marked as taking
	// the "comment" prompt. Nil leaves the base as it is, with its chat template.
	Adapter io.ReaderAt
	// Shortlist is the value for model.ShortlistKey. As it can change answers, it
	// is "" unless it was measured with this adapter.
	Shortlist string
	// F16 stores matrices as F16, to be quantised later, in place of Q8_0.
	F16 bool
}

// WriteFile replaces path atomically with a 0600 file. The same input gives the
// same bytes on every machine.
func (m Merge) WriteFile(ctx context.Context, path string) error {
	return files.Replace(path, 0o600, func(w io.Writer) error { return m.Write(ctx, w) })
}

// Write writes the bytes that WriteFile would.
func (m Merge) Write(ctx context.Context, w io.Writer) error {
	buffered := bufio.NewWriterSize(w, 1<<20)
	if err := m.write(ctx, buffered); err != nil {
		return fmt.Errorf("merging %q: %w", m.Base, err)
	}
	return buffered.Flush()
}

func (m Merge) write(ctx context.Context, w io.Writer) error {
	c, err := readConfig(m.Base)
	if err != nil {
		return err
	}
	metadata := c.metadata()
	metadata["general.file_type"] = uint32(7) // llama.cpp's "mostly Q8_0"
	if m.F16 {
		metadata["general.file_type"] = uint32(1)
	}
	if err := addTokenizer(metadata, m.Base, c); err != nil {
		return err
	}
	weights, closeShards, err := openShards(m.Base)
	defer closeShards()
	if err != nil {
		return err
	}
	var loras map[string]lora
	if m.Adapter != nil {
		if loras, err = readLoras(m.Adapter, weights); err != nil {
			return fmt.Errorf("adapter: %w", err)
		}
		addCommentPrompt(metadata)
	}
	if m.Shortlist != "" {
		metadata[model.ShortlistKey] = m.Shortlist
	}

	var tensors []gguf.Tensor
	if c.Rope.Type == "llama3" {
		tensors = append(tensors, c.ropeFactors())
	}
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		if strings.HasSuffix(name, ".rotary_emb.inv_freq") { // older files store what llama.cpp computes
			continue
		}
		t := gguf.Tensor{Shape: weights[name].Shape, Type: m.storage(weights[name])}
		if t.Name, err = ggufName(name); err != nil {
			return err
		}
		source := func(i int) int { return i }
		if c.interleaved(name) {
			if t.Shape[0]%int(c.HeadSize) != 0 {
				return fmt.Errorf("tensor %q is no whole number of heads", name)
			}
			source = c.source
		}
		t.Rows = func(emit func([]float32) error) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return mergeRows(weights[name], loras[name], source, emit)
		}
		tensors = append(tensors, t)
	}
	return gguf.Write(w, metadata, tensors)
}

func (m Merge) storage(w *weight) gguf.Type {
	switch {
	case len(w.Shape) == 1:
		return gguf.F32
	case m.F16 || w.columns()%gguf.BlockSize != 0:
		return gguf.F16
	}
	return gguf.Q8_0
}

// mergeRows emits w plus its change, if it has one, with output i taken from
// source(i). The outputs of a matrix are its rows, and those of a bias its values.
func mergeRows(w *weight, change lora, source func(int) int, emit func([]float32) error) (err error) {
	row := make([]float32, w.columns())
	if len(w.Shape) == 1 {
		if err := w.readRow(row, 0); err != nil {
			return err
		}
		reordered := make([]float32, len(row))
		for i := range row {
			reordered[i] = row[source(i)]
		}
		return emit(reordered)
	}
	add := func([]float32, int) error { return nil }
	if change.a != nil {
		if add, err = change.adder(); err != nil {
			return err
		}
	}
	for i := range w.rows() {
		if err := errors.Join(w.readRow(row, source(i)), add(row, source(i))); err != nil {
			return err
		}
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

// openShards lists the tensors of model.safetensors or of its numbered shards.
// The caller calls closeAll even after an error.
func openShards(base string) (weights map[string]*weight, closeAll func(), err error) {
	var opened []*os.File
	closeAll = func() {
		for _, file := range opened {
			file.Close()
		}
	}
	shards := []string{"model.safetensors"}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	if err := readJSON(base, "model.safetensors.index.json", &index); err == nil {
		shards = slices.Compact(slices.Sorted(maps.Values(index.Shards)))
	} else if !errors.Is(err, os.ErrNotExist) {
		return nil, closeAll, err
	}
	weights = map[string]*weight{}
	for _, shard := range shards {
		file, err := os.Open(filepath.Join(base, shard))
		if err != nil {
			return nil, closeAll, err
		}
		opened = append(opened, file)
		inShard, err := readWeights(file)
		if err != nil {
			return nil, closeAll, fmt.Errorf("%s: %w", shard, err)
		}
		maps.Copy(weights, inShard)
	}
	return weights, closeAll, nil
}

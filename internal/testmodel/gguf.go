package testmodel

import (
	"bufio"
	"os"

	"github.com/ollama/ollama/fs/ggml"

	"saysh/model"
	"saysh/model/gguf"
)

// readHeader returns a GGUF file's tensors, and its metadata fit for gguf.Write.
func readHeader(file *os.File) (gguf.Metadata, ggml.Tensors, error) {
	header, err := ggml.Decode(file, -1)
	if err != nil {
		return nil, ggml.Tensors{}, err
	}
	metadata, kv := gguf.Metadata{}, header.KV()
	for key, value := range kv {
		switch value.(type) {
		case uint32, float32, bool, string:
			metadata[key] = value
		}
	}
	delete(metadata, model.ShortlistKey) // it holds for that file alone
	metadata[tokensKey] = kv.Strings(tokensKey)
	metadata[mergesKey] = kv.Strings(mergesKey)
	metadata[tokenTypesKey] = kv.Ints(tokenTypesKey)
	return metadata, header.Tensors(), nil
}

const (
	tokensKey     = "tokenizer.ggml.tokens"
	mergesKey     = "tokenizer.ggml.merges"
	tokenTypesKey = "tokenizer.ggml.token_type"
)

func write(path string, metadata gguf.Metadata, tensors []gguf.Tensor) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewWriterSize(file, 1<<20)
	if err := gguf.Write(buffered, metadata, tensors); err != nil {
		return err
	}
	return buffered.Flush()
}

// tensor returns a vector or matrix whose rows come from fill, which gets each zeroed.
func tensor(name string, storage gguf.Type, shape []int, fill func(index int, row []float32)) gguf.Tensor {
	rows := 1
	if len(shape) == 2 {
		rows = shape[0]
	} else {
		storage = gguf.F32
	}
	return gguf.Tensor{Name: name, Shape: shape, Type: storage, Rows: func(emit func([]float32) error) error {
		row := make([]float32, shape[len(shape)-1])
		for i := range rows {
			clear(row)
			fill(i, row)
			if err := emit(row); err != nil {
				return err
			}
		}
		return nil
	}}
}

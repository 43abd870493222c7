package tiny

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/x448/float16"
)

// maxHeader is the limit that the safetensors format sets.
const maxHeader = 100_000_000

// A weight is a vector or a matrix in a safetensors file.
type weight struct {
	Dtype   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	file io.ReaderAt
	raw  []byte // one row as stored
}

// readWeights lists the tensors of a safetensors file by name.
func readWeights(file io.ReaderAt) (map[string]*weight, error) {
	header := io.NewSectionReader(file, 0, maxHeader)
	var length int64
	if err := binary.Read(header, binary.LittleEndian, &length); err != nil || length < 2 || length > maxHeader {
		return nil, errors.New("not a safetensors file")
	}
	var weights map[string]*weight
	if err := json.NewDecoder(io.LimitReader(header, length)).Decode(&weights); err != nil {
		return nil, fmt.Errorf("not a safetensors file: %w", err)
	}
	delete(weights, "__metadata__")
	for name, w := range weights {
		if w == nil || !w.valid() {
			return nil, fmt.Errorf("tensor %q is no whole vector or matrix of F32, F16 or BF16", name)
		}
		w.file = io.NewSectionReader(file, 8+length+w.Offsets[0], w.Offsets[1]-w.Offsets[0])
		if n, _ := w.file.ReadAt([]byte{0}, w.Offsets[1]-w.Offsets[0]-1); n == 0 {
			return nil, fmt.Errorf("the file ends before tensor %q does", name)
		}
	}
	return weights, nil
}

func (w *weight) valid() bool {
	const maxDimension = 1 << 24
	size := int64(w.valueSize())
	for _, n := range w.Shape {
		if n < 1 || n > maxDimension {
			return false
		}
		size *= int64(n)
	}
	return (len(w.Shape) == 1 || len(w.Shape) == 2) && size > 0 && w.Offsets[0] >= 0 && w.Offsets[1]-w.Offsets[0] == size
}

func (w *weight) valueSize() int {
	switch w.Dtype {
	case "F32":
		return 4
	case "F16", "BF16":
		return 2
	}
	return 0
}

func (w *weight) columns() int { return w.Shape[len(w.Shape)-1] }

func (w *weight) rows() int {
	if len(w.Shape) == 1 {
		return 1
	}
	return w.Shape[0]
}

// readRow fills the first columns() values of row with row i.
func (w *weight) readRow(row []float32, i int) error {
	if w.raw == nil {
		w.raw = make([]byte, w.columns()*w.valueSize())
	}
	raw, le := w.raw, binary.LittleEndian
	if n, err := w.file.ReadAt(raw, int64(i)*int64(len(raw))); n < len(raw) {
		return err
	}
	switch row = row[:w.columns()]; w.Dtype {
	case "F32":
		for j := range row {
			row[j] = math.Float32frombits(le.Uint32(raw[4*j:]))
		}
	case "F16":
		for j := range row {
			row[j] = float16.Frombits(le.Uint16(raw[2*j:])).Float32()
		}
	case "BF16":
		for j := range row {
			row[j] = math.Float32frombits(uint32(le.Uint16(raw[2*j:])) << 16)
		}
	}
	return nil
}

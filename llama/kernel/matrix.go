package kernel

import "fmt"

// A Type is one of ggml's block formats for weights.
type Type int

// The types that there are kernels for. The numbers are not ggml's.
const (
	Q4_K Type = iota
	Q6_K
	Q8_0
)

var formats = [...]struct {
	name        string
	cols, bytes int // of a chunk, which ggml calls a block
}{
	Q4_K: {"Q4_K", 256, 144},
	Q6_K: {"Q6_K", 256, 210},
	Q8_0: {"Q8_0", 32, 34},
}

// String returns ggml's name for the type.
func (t Type) String() string { return formats[t].name }

// RowBytes returns the size of a row of cols weights.
func (t Type) RowBytes(cols int) int { return cols / formats[t].cols * formats[t].bytes }

// A Matrix is weights as a GGUF file stores them: row after row, with no gaps.
// Cols is a multiple of 256, or of 32 for Q8_0. Data needs no alignment, and
// nothing outside its rows is read.
type Matrix struct {
	Type       Type
	Rows, Cols int
	Data       []byte
}

func (m Matrix) rowBytes() int { return m.Type.RowBytes(m.Cols) }

func (m Matrix) chunks() int { return m.Cols / formats[m.Type].cols }

// rows returns the bytes of the rows from first up to end.
func (m Matrix) rows(first, end int) []byte {
	size := m.rowBytes()
	return m.Data[first*size : end*size : m.Rows*size]
}

// mustFit panics unless the assembly, which checks nothing, would stay inside
// the operands of a product.
func (m Matrix) mustFit(x []float32, tokens int, out []float32) {
	if m.Cols <= 0 || m.Cols%formats[m.Type].cols != 0 || len(m.Data) < m.Rows*m.rowBytes() ||
		len(x) < tokens*m.Cols || len(out) < tokens*m.Rows {
		panic(fmt.Sprintf("kernel: %d bytes as %dx%d %v, %d activations and %d results do not fit %d tokens",
			len(m.Data), m.Rows, m.Cols, m.Type, len(x), len(out), tokens))
	}
}

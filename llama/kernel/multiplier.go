package kernel

import (
	"fmt"
	"slices"
)

// RowGranule is what row ranges should be multiples of. Any range is right,
// but the rows left over cost as much as a whole granule, and a copy.
const RowGranule = 32

// A variant is the assembly for one Type on one ISA.
type variant struct {
	tileRows    int
	recordBytes int // the size of one token's activations for a chunk, quantised

	// quantize writes one token's records, stride bytes apart.
	quantize func(x *float32, chunks int, records *byte, stride int)

	// multiply writes tileRows results for each token, outStride values apart,
	// while it prefetches as many bytes as its rows have, from ahead on.
	multiply func(rows *byte, stride, chunks int, records *byte, tokens int, out *float32, outStride int, ahead *byte)
}

// A Multiplier multiplies on the calling thread. It owns its scratch memory,
// up to about 130 bytes for each column, and allocates only when that must grow. Each
// thread needs its own.
type Multiplier struct {
	isa     ISA
	records []byte    // a batch's activations, quantised
	rows    []byte    // copies of rows that do not form a tile where they lie
	results []float32 // the results for those copies
	offsets []int     // of the cells that a token attends to
	weights []float32 // and the attention that each gets
}

// NewMultiplier returns a Multiplier that uses isa, or an error if this CPU
// cannot run it. [Best] and [BestUpTo] return one that it can, or [None].
func NewMultiplier(isa ISA) (*Multiplier, error) {
	if !isa.available() {
		return nil, fmt.Errorf("this CPU has no kernels of the kind %q", isa)
	}
	return &Multiplier{isa: isa, results: make([]float32, batchTokens*RowGranule)}, nil
}

// Multiply sets out[t*m.Rows+r] to the product of row r and token t's
// activations, x[t*m.Cols:][:m.Cols], for fromRow <= r < toRow. It touches
// nothing else in out, so threads can share it. A result's bits depend only on
// the ISA, the row and the token. Operands of the wrong size cause a panic.
func (mu *Multiplier) Multiply(m Matrix, x []float32, tokens int, out []float32, fromRow, toRow int) {
	m.mustFit(x, tokens, out)
	if fromRow >= toRow {
		return
	}
	v, stride, chunks := &variants[mu.isa][m.Type], m.rowBytes(), m.chunks()
	tileBytes := v.tileRows * stride
	for first := 0; first < tokens; first += batchTokens {
		n, out := min(batchTokens, tokens-first), out[first*m.Rows:]
		rows, row := m.rows(fromRow, toRow), fromRow
		mu.quantize(v, m, x[first*m.Cols:], n, rows[:min(len(rows), tileBytes)])
		for ; len(rows) >= tileBytes; rows, row = rows[tileBytes:], row+v.tileRows {
			ahead := min(tileBytes, len(rows)-tileBytes) // what follows the range is not ours to fetch
			v.multiply(&rows[0], stride, chunks, &mu.records[0], n, &out[row], m.Rows, &rows[ahead])
		}
		if row < toRow {
			mu.rows = append(mu.rows[:0], rows...)
			mu.multiplyCopies(v, m, n, out[row:], m.Rows)
		}
	}
}

// quantize fills mu.records, and meanwhile prefetches the first weights.
func (mu *Multiplier) quantize(v *variant, m Matrix, x []float32, tokens int, weights []byte) {
	chunks, stride := m.chunks(), tokens*v.recordBytes
	mu.records = slices.Grow(mu.records[:0], chunks*stride)[:chunks*stride]
	for t := range tokens {
		prefetch(weights[len(weights)*t/tokens : len(weights)*(t+1)/tokens])
		v.quantize(&x[t*m.Cols], chunks, &mu.records[t*v.recordBytes], stride)
	}
}

// multiplyCopies multiplies mu.rows, which are at most a tile. Whatever lies
// after them fills the tile, and its results are dropped.
func (mu *Multiplier) multiplyCopies(v *variant, m Matrix, tokens int, out []float32, outStride int) {
	stride := m.rowBytes()
	count := len(mu.rows) / stride
	mu.rows = slices.Grow(mu.rows, (v.tileRows-count)*stride)
	v.multiply(&mu.rows[0], stride, m.chunks(), &mu.records[0], tokens, &mu.results[0], v.tileRows, &mu.rows[0])
	for t := range tokens {
		copy(out[t*outStride:][:count], mu.results[t*v.tileRows:])
	}
}

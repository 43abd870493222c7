package kernel

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestProductsMatchTheReference(t *testing.T) {
	eachVariant(t, func(t *testing.T, mu *Multiplier, kind Type) {
		for _, shape := range []struct{ rows, blocks, tokens int }{
			{1, 1, 1}, {32, 1, 8}, {15, 2, 3}, {33, 6, 7}, {70, 9, 13}, {48, 18, 2}, {17, 35, 5}, {40, 3, 131},
		} {
			m := randomMatrix(kind, shape.rows, shape.blocks*formats[kind].cols)
			checkProduct(t, mu, m, randomActivations(shape.tokens*m.Cols))
		}
	})
}

// Each row repeats one byte, and each token one pair of values, so every sum
// that could saturate or wrap reaches its limit in both directions.
func TestExtremeValues(t *testing.T) {
	eachVariant(t, func(t *testing.T, mu *Multiplier, kind Type) {
		m := Matrix{Type: kind, Rows: 512, Cols: 512}
		for b := range m.Rows {
			m.Data = append(m.Data, bytes.Repeat([]byte{byte(b)}, m.rowBytes())...)
		}
		if kind == Q6_K {
			for block := range slices.Chunk(m.rows(256, 512), formats[kind].bytes) {
				copy(block[192:], bytes.Repeat([]byte{0x80}, 16))
			}
		}
		setFactors(m, func() float32 { return 65504 })
		var x []float32
		for _, pair := range [][]float32{{1, 1}, {-1, -1}, {1, -1}, {0, 0}, {1e-44, 0}, {1e-20, 1e-21}, {8e6, 1}} {
			x = append(x, slices.Repeat(pair, m.Cols/2)...)
		}
		checkProduct(t, mu, m, x)
	})
}

func TestNaNReachesOnlyItsToken(t *testing.T) {
	eachVariant(t, func(t *testing.T, mu *Multiplier, kind Type) {
		m, x := randomMatrix(kind, 32, 512), randomActivations(3*512)
		x[512+77] = float32(math.NaN())
		for i, result := range product(mu, m, x) {
			if math.IsNaN(float64(result)) != (i/m.Rows == 1) {
				t.Fatalf("token %d has the result %g", i/m.Rows, result)
			}
		}
	})
}

func TestBitsDependOnlyOnRowAndToken(t *testing.T) {
	eachVariant(t, func(t *testing.T, mu *Multiplier, kind Type) {
		const pool, untouched = 9, 12345
		m := randomMatrix(kind, 101, 512+formats[kind].cols)
		tokens := slices.Collect(slices.Chunk(randomActivations(pool*m.Cols), m.Cols))
		var alone [pool][]float32
		for i, x := range tokens {
			alone[i] = product(mu, m, x)
		}
		rapid.Check(t, func(t *rapid.T) {
			size := rapid.IntRange(0, 140).Draw(t, "size")
			batch := rapid.SliceOfN(rapid.IntRange(0, pool-1), size, size).Draw(t, "batch")
			from := rapid.IntRange(0, m.Rows).Draw(t, "from")
			to := rapid.IntRange(from, m.Rows).Draw(t, "to")

			var x []float32
			want := slices.Repeat([]float32{untouched}, size*m.Rows)
			got := slices.Clone(want)
			for i, token := range batch {
				x = append(x, tokens[token]...)
				copy(want[i*m.Rows+from:], alone[token][from:to])
			}
			mu.Multiply(m, x, size, got, from, to)
			if !slices.Equal(got, want) {
				t.Error("a range differs from its tokens' own results")
			}
		})
	})
}

func TestNoAllocationOnceWarm(t *testing.T) {
	eachVariant(t, func(t *testing.T, mu *Multiplier, kind Type) {
		m, x, out := randomMatrix(kind, 40, 256), randomActivations(70*256), make([]float32, 70*40)
		if n := testing.AllocsPerRun(10, func() {
			mu.Multiply(m, x, 70, out, 0, m.Rows)
		}); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestWrongSizesPanic(t *testing.T) {
	eachISA(t, func(t *testing.T, mu *Multiplier) {
		m, x, out := randomMatrix(Q4_K, 32, 256), make([]float32, 512), make([]float32, 64)
		spare := Matrix{Q4_K, 16, 256, m.Data}
		for name, call := range map[string]func(){
			"short weights":     func() { mu.Multiply(Matrix{Q4_K, 32, 256, m.Data[1:]}, x, 2, out, 0, 32) },
			"part of a block":   func() { mu.Multiply(Matrix{Q4_K, 32, 288, m.Data}, x, 1, out, 0, 32) },
			"short activations": func() { mu.Multiply(m, x[1:], 2, out, 0, 32) },
			"short results":     func() { mu.Multiply(m, x, 2, out[1:], 0, 32) },
			"range too long":    func() { mu.Multiply(spare, x, 2, out, 0, 32) },
			"negative range":    func() { mu.Multiply(m, x, 2, out, -1, 31) },
		} {
			t.Run(name, func(t *testing.T) {
				defer func() {
					if recover() == nil {
						t.Error("no panic")
					}
				}()
				call()
			})
		}
	})
}

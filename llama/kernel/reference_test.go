package kernel

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"
)

func half(b []byte) float64 {
	return float64(float16.Frombits(binary.LittleEndian.Uint16(b)).Float32())
}

// weight decodes one weight of a row as value - minimum.
func weight(t Type, row []byte, col int) (value, minimum float64) {
	b, i := row[t.RowBytes(col):], col%formats[t].cols
	switch t {
	case Q4_K:
		j, s := i/32, b[4:16]
		scale, least := s[j]&63, s[j+4]&63
		if j >= 4 {
			scale, least = s[j+4]&15|s[j-4]>>6<<4, s[j+4]>>4|s[j]>>6<<4
		}
		q := b[16+j/2*32+i%32] >> (j % 2 * 4) & 15
		return half(b) * float64(scale) * float64(q), half(b[2:]) * float64(least)
	case Q6_K:
		low := b[i/128*64+i%64] >> (i % 128 / 64 * 4) & 15
		high := b[128+i/128*32+i%32] >> (i % 128 / 32 * 2) & 3
		return half(b[208:]) * float64(int8(b[192+i/16])) * (float64(low|high<<4) - 32), 0
	}
	return half(b) * float64(int8(b[2+i])), 0
}

// rounded returns activations as they are after ggml's quantisation.
func rounded(t Type, x []float32) []float64 {
	var result []float64
	for size := formats[t].cols; len(x) > 0; x = x[size:] {
		var largest float32
		for _, a := range x[:size] {
			largest = max(largest, a, -a)
		}
		multiplier := 127 / largest
		scale := 1 / multiplier
		if t == Q8_0 {
			scale = float16.Fromfloat32(largest / 127).Float32()
		}
		if scale == 0 {
			multiplier = 0
		}
		for _, a := range x[:size] {
			result = append(result, float64(scale)*math.RoundToEven(float64(float32(a*multiplier))))
		}
	}
	return result
}

// checkProduct compares a whole product with one in float64.
func checkProduct(t *testing.T, mu *Multiplier, m Matrix, x []float32) {
	t.Helper()
	got, activations := product(mu, m, x), rounded(m.Type, x)
	values, mins := make([]float64, m.Cols), make([]float64, m.Cols)
	for row := range m.Rows {
		for col := range values {
			values[col], mins[col] = weight(m.Type, m.rows(row, row+1), col)
		}
		for token := range len(x) / m.Cols {
			var want, magnitude float64
			for col, a := range activations[token*m.Cols:][:m.Cols] {
				want += a * (values[col] - mins[col])
				magnitude += math.Abs(a*values[col]) + math.Abs(a*mins[col])
			}
			if got := float64(got[token*m.Rows+row]); !(math.Abs(got-want) <= 1e-6*magnitude) {
				t.Fatalf("%dx%d, row %d, token %d of %d: got %g, want %g", m.Rows, m.Cols, row, token, len(x)/m.Cols, got, want)
			}
		}
	}
}

func product(mu *Multiplier, m Matrix, x []float32) []float32 {
	tokens := len(x) / m.Cols
	out := make([]float32, tokens*m.Rows)
	mu.Multiply(m, x, tokens, out, 0, m.Rows)
	return out
}

// setFactors overwrites every float16 in a matrix.
func setFactors(m Matrix, next func() float32) {
	offsets := [...][]int{Q4_K: {0, 2}, Q6_K: {208}, Q8_0: {0}}[m.Type]
	for b := m.Data; len(b) > 0; b = b[formats[m.Type].bytes:] {
		for _, offset := range offsets {
			binary.LittleEndian.PutUint16(b[offset:], float16.Fromfloat32(next()).Bits())
		}
	}
}

// randomMatrix has factors of both signs, some of them subnormal.
func randomMatrix(t Type, rows, cols int) Matrix {
	m := Matrix{t, rows, cols, make([]byte, rows*t.RowBytes(cols))}
	source := rand.NewChaCha8([32]byte{byte(rows), byte(cols / 32)})
	source.Read(m.Data)
	random := rand.New(source)
	setFactors(m, func() float32 { return float32(random.NormFloat64()) / 4096 })
	return m
}

func randomActivations(n int) []float32 {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(random.NormFloat64()) * float32(1+i/32%5)
	}
	return x
}

// eachISA runs a test or a benchmark with each ISA.
func eachISA[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, run func(T, *Multiplier)) {
	for isa := AVX2; isa <= AVX512; isa++ {
		t.Run(isa.String(), func(t T) {
			mu, err := NewMultiplier(isa)
			if err != nil {
				t.Skip(err)
			}
			run(t, mu)
		})
	}
}

func eachVariant(t *testing.T, test func(*testing.T, *Multiplier, Type)) {
	eachISA(t, func(t *testing.T, mu *Multiplier) {
		for kind := Q4_K; kind <= Q8_0; kind++ {
			t.Run(kind.String(), func(t *testing.T) { test(t, mu, kind) })
		}
	})
}

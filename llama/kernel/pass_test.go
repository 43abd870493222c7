//go:build unix

package kernel

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

// shapes returns the matrices of a model's pass, in order and without data.
func shapes(model string) []Matrix {
	layer := func(kind, down Type, width, kv, hidden int) []Matrix {
		return []Matrix{
			{kind, width, width, nil}, {kind, kv, width, nil}, {kind, kv, width, nil}, {kind, width, width, nil},
			{kind, hidden, width, nil}, {kind, hidden, width, nil}, {down, width, hidden, nil},
		}
	}
	if model == "tiny" {
		return append(slices.Repeat(layer(Q8_0, Q8_0, 576, 192, 1536), 30), Matrix{Q8_0, 49152, 576, nil})
	}
	two := append(layer(Q4_K, Q4_K, 1536, 256, 8960), layer(Q4_K, Q6_K, 1536, 256, 8960)...)
	return append(slices.Repeat(two, 14), Matrix{Q6_K, 151936, 1536, nil})
}

// mapMemory returns memory outside Go's heap, which could have huge pages.
func mapMemory(t testing.TB, size int) []byte {
	data, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Munmap(data) })
	return data
}

// randomModel returns a model's matrices and the memory that they share. As in
// a real file, the next matrix of a pass is not the next in memory.
func randomModel(b *testing.B, name string) ([]Matrix, []byte) {
	matrices, size := shapes(name), 0
	for _, m := range matrices {
		size += m.Rows * m.rowBytes()
	}
	file := mapMemory(b, size)[:0]
	for i, m := range slices.Backward(matrices) {
		start, tile := len(file), randomMatrix(m.Type, RowGranule, m.Cols)
		for range m.Rows / RowGranule {
			file = append(file, tile.Data...)
		}
		matrices[i].Data = file[start:]
	}
	return matrices, file
}

// reportBest reports the thread's CPU time for the fastest run, which other
// work on the machine disturbs least.
func reportBest(b *testing.B, run func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	now := func() float64 {
		var t unix.Timespec
		if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t); err != nil {
			b.Fatal(err)
		}
		return float64(t.Nano()) / 1e6
	}
	best := math.Inf(1)
	for b.Loop() {
		start := now()
		run()
		best = min(best, now()-start)
	}
	b.ReportMetric(best, "cpu-ms")
}

// BenchmarkPass times all the products of one pass through a model, and a
// plain read of the same bytes.
func BenchmarkPass(b *testing.B) {
	for _, name := range []string{"1.5b", "tiny"} {
		b.Run(name, func(b *testing.B) {
			matrices, file := randomModel(b, name)
			b.Run("read", func(b *testing.B) {
				reportBest(b, func() { bytes.Count(file, []byte{0}) })
			})
			eachISA(b, func(b *testing.B, mu *Multiplier) {
				x, out := randomActivations(32*8960), make([]float32, 32*151936)
				for _, tokens := range []int{1, 2, 4, 8, 12, 16, 24, 32} {
					b.Run(fmt.Sprint(tokens), func(b *testing.B) {
						reportBest(b, func() {
							for _, m := range matrices {
								mu.Multiply(m, x, tokens, out, 0, m.Rows)
							}
						})
					})
				}
			})
		})
	}
}

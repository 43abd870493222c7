//go:build unix

package kernel

import (
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// guarded copies values to memory that starts (or else ends) at a page that
// cannot be touched.
func guarded[T any](t *testing.T, values []T, atStart bool) []T {
	page, size := os.Getpagesize(), len(values)*int(unsafe.Sizeof(values[0]))
	memory := mapMemory(t, (size/page+3)*page)
	for _, guard := range [][]byte{memory[:page], memory[len(memory)-page:]} {
		if err := unix.Mprotect(guard, unix.PROT_NONE); err != nil {
			t.Fatal(err)
		}
	}
	start := len(memory) - page - size
	if atStart {
		start = page
	}
	return append(unsafe.Slice((*T)(unsafe.Pointer(&memory[start])), len(values))[:0], values...)
}

func TestNothingOutsideTheOperandsIsTouched(t *testing.T) {
	eachVariant(t, func(t *testing.T, mu *Multiplier, kind Type) {
		for _, rows := range []int{1, 31, 32, 45, 64} {
			for _, atStart := range []bool{false, true} {
				const tokens = 7
				m := randomMatrix(kind, rows, 3*formats[kind].cols)
				x := randomActivations(tokens * m.Cols)
				want := product(mu, m, x)

				m.Data, x = guarded(t, m.Data, atStart), guarded(t, x, atStart)
				out := guarded(t, make([]float32, len(want)), atStart)
				mu.Multiply(m, x, tokens, out, 0, rows)
				if !slices.Equal(out, want) {
					t.Errorf("%d rows: the results depend on where the operands lie", rows)
				}
			}
		}
	})
}

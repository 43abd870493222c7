package llama

// #include "bridge.h"
import "C"

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"saysh/llama/kernel"
)

// multipliers lends each of ggml's threads a *kernel.Multiplier. It is nil
// while llama.cpp's own kernels are in use.
var multipliers atomic.Pointer[sync.Pool]

// UseKernels has every model in this process multiply with our kernels for
// isa, or with llama.cpp's if that is kernel.None, as it is at first. No pass
// may be running.
func UseKernels(isa kernel.ISA) error {
	if isa == kernel.None {
		multipliers.Store(nil)
		return nil
	}
	if _, err := kernel.NewMultiplier(isa); err != nil {
		return err
	}
	multipliers.Store(&sync.Pool{New: func() any {
		multiplier, _ := kernel.NewMultiplier(isa)
		return multiplier
	}})
	return nil
}

// sayshCompute does one thread's share of an operation, or reports that ggml
// must. All threads get the same answer.
//
//export sayshCompute
func sayshCompute(op *C.struct_ggml_tensor, thread, threads C.int) C.bool {
	pool := multipliers.Load()
	weights, activations := op.src[0], op.src[1]
	matrix, ok := quantisedMatrix(weights)
	if pool == nil || !ok || !isFloatMatrix(activations) || !isFloatMatrix(op) {
		return false
	}
	from, to := share(matrix.Rows, kernel.RowGranule, int(thread), int(threads))
	multiplier := pool.Get().(*kernel.Multiplier)
	multiplier.Multiply(matrix, floats(activations), int(activations.ne[1]), floats(op), from, to)
	pool.Put(multiplier)
	return true
}

// share returns one thread's part of n things, in whole granules.
func share(n, granule, thread, threads int) (from, to int) {
	granules := (n + granule - 1) / granule
	edge := func(thread int) int { return min(n, granules*thread/threads*granule) }
	return edge(thread), edge(thread + 1)
}

func quantisedMatrix(t *C.struct_ggml_tensor) (kernel.Matrix, bool) {
	m := kernel.Matrix{Cols: int(t.ne[0]), Rows: int(t.ne[1])}
	switch t._type {
	case C.GGML_TYPE_Q4_K:
		m.Type = kernel.Q4_K
	case C.GGML_TYPE_Q6_K:
		m.Type = kernel.Q6_K
	case C.GGML_TYPE_Q8_0:
		m.Type = kernel.Q8_0
	default:
		return m, false
	}
	rowBytes := m.Type.RowBytes(m.Cols)
	m.Data = unsafe.Slice((*byte)(t.data), m.Rows*rowBytes)
	return m, isMatrix(t, rowBytes)
}

func isFloatMatrix(t *C.struct_ggml_tensor) bool {
	return t._type == C.GGML_TYPE_F32 && t.nb[0] == 4 && isMatrix(t, 4*int(t.ne[0]))
}

// isMatrix reports whether t has two dimensions and no gaps between its rows.
func isMatrix(t *C.struct_ggml_tensor, rowBytes int) bool {
	return t.ne[2] == 1 && t.ne[3] == 1 && int(t.nb[1]) == rowBytes
}

func floats(t *C.struct_ggml_tensor) []float32 {
	return unsafe.Slice((*float32)(t.data), t.ne[0]*t.ne[1])
}

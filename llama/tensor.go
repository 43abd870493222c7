package llama

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"saysh/llama/kernel"
)

// A tensor has ne[i] elements along dimension i, which lie nb[i] bytes apart.
type tensor = C.struct_ggml_tensor

// productMatrix returns the weights of a product, if our kernels can compute it.
func productMatrix(op *tensor) (kernel.Matrix, bool) {
	m, ok := quantisedMatrix(op.src[0])
	return m, ok && isFloatMatrix(op.src[1]) && isFloatMatrix(op)
}

func quantisedMatrix(t *tensor) (kernel.Matrix, bool) {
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

func isFloatMatrix(t *tensor) bool {
	return t._type == C.GGML_TYPE_F32 && t.nb[0] == 4 && isMatrix(t, 4*int(t.ne[0]))
}

// isMatrix reports whether t has two dimensions and no gaps between its rows.
func isMatrix(t *tensor, rowBytes int) bool {
	return t.ne[2] == 1 && t.ne[3] == 1 && int(t.nb[1]) == rowBytes
}

// isHeadsByToken reports whether t holds one token after another, each with all
// its heads, and no gaps.
func isHeadsByToken(t *tensor, element C.enum_ggml_type) bool {
	headBytes := t.nb[0] * C.size_t(t.ne[0])
	return t._type == element && t.ne[3] == 1 && t.nb[2] == headBytes && t.nb[1] == headBytes*C.size_t(t.ne[2])
}

// elements returns the data of a tensor that has no gaps.
func elements[T float32 | uint16](t *tensor) []T {
	return unsafe.Slice((*T)(t.data), t.ne[0]*t.ne[1]*t.ne[2])
}

func halvesAsBytes(t *tensor) []byte {
	return unsafe.Slice((*byte)(t.data), 2*t.ne[0]*t.ne[1]*t.ne[2])
}

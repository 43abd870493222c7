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
func sayshCompute(op *C.struct_ggml_tensor, isHead C.bool, owner *C.struct_ggml_threadpool, thread, threads C.int) C.bool {
	pool := multipliers.Load()
	if pool == nil {
		return false
	}
	w := worker{pool.Get().(*kernel.Multiplier), int(thread), int(threads)}
	defer pool.Put(w.Multiplier)
	if op.op == C.GGML_OP_FLASH_ATTN_EXT {
		return C.bool(w.attend(op))
	}
	return C.bool(bool(isHead) && w.deferHead(op, owner) || w.multiply(op))
}

// A worker is one of ggml's threads.
type worker struct {
	*kernel.Multiplier
	thread, threads int
}

// share returns the worker's part of n things, in whole granules.
func (w worker) share(n, granule int) (from, to int) {
	granules := (n + granule - 1) / granule
	edge := func(thread int) int { return min(n, granules*thread/w.threads*granule) }
	return edge(w.thread), edge(w.thread + 1)
}

func (w worker) multiply(op *tensor) bool {
	matrix, ok := productMatrix(op)
	if !ok {
		return false
	}
	activations := op.src[1]
	from, to := w.share(matrix.Rows, kernel.RowGranule)
	w.Multiply(matrix, elements[float32](activations), int(activations.ne[1]), elements[float32](op), from, to)
	return true
}

func (w worker) attend(op *tensor) bool {
	queries, keys, values, masks, sinks := op.src[0], op.src[1], op.src[2], op.src[3], op.src[4]
	parameters := (*struct{ scale, positionBias, softCap float32 })(unsafe.Pointer(&op.op_params))
	size, tokens, heads := int(queries.ne[0]), int(queries.ne[1]), int(queries.ne[2])
	if size%kernel.HeadGranule != 0 || values.ne[0] != queries.ne[0] || parameters.positionBias != 0 || parameters.softCap != 0 ||
		sinks != nil || masks == nil || masks.ne[2] != 1 || masks.ne[0] != keys.ne[1] ||
		!isHeadsByToken(queries, C.GGML_TYPE_F32) || !isHeadsByToken(keys, C.GGML_TYPE_F16) || !isHeadsByToken(values, C.GGML_TYPE_F16) {
		return false
	}
	layer := kernel.Attention{
		Heads: heads, KVHeads: int(keys.ne[2]), HeadSize: size, Scale: parameters.scale,
		Keys: halvesAsBytes(keys), Values: halvesAsBytes(values),
	}
	cells := int(masks.ne[0])
	from, to := w.share(tokens*heads, 1)
	for token := from / heads; token*heads < to; token++ {
		first := token * heads
		w.Attend(layer, elements[float32](queries)[first*size:], elements[uint16](masks)[token*cells:][:cells],
			elements[float32](op)[first*size:], max(from-first, 0), min(to-first, heads))
	}
	return true
}

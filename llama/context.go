package llama

// #include "bridge.h"
import "C"

import (
	"context"
	"fmt"
	"math/bits"
	"sync/atomic"
	"unsafe"
)

const (
	// MaxBatch is the most tokens that one Decode takes.
	MaxBatch = 128
	// MaxSequences is how many sequences a context has, if its model CanBranch.
	MaxSequences = 64
)

// A Sequence is one line of text in a context. Sequences share the tokens
// that they have in common.
type Sequence int

// A SequenceSet has bit n set for sequence n.
type SequenceSet uint64

// Set returns the set that holds s alone.
func (s Sequence) Set() SequenceSet { return 1 << s }

// First returns the lowest sequence of a set that is not empty.
func (s SequenceSet) First() Sequence { return Sequence(bits.TrailingZeros64(uint64(s))) }

// An Input is one token of a batch.
type Input struct {
	Token     Token
	Position  int
	Sequences SequenceSet // it extends all of these, which must agree so far
	Scored    bool        // whether the logits of the next token are wanted
}

// A Context evaluates tokens and remembers them. It is not safe for
// concurrent use.
type Context struct {
	context     *C.struct_llama_context
	memory      C.llama_memory_t
	threads     *C.struct_ggml_threadpool
	batch       C.llama_batch
	interrupted *int32 // in C's memory, where ggml's threads watch it
	vocabulary  int
	shortlist   shortlist
}

// NewContext returns a context with room for size tokens in all.
func (m *Model) NewContext(size, threads int) (*Context, error) {
	params := C.llama_context_default_params()
	params.n_ctx = C.uint32_t(size)
	params.n_batch, params.n_ubatch = MaxBatch, MaxBatch
	params.n_threads, params.n_threads_batch = C.int32_t(threads), C.int32_t(threads)
	params.flash_attn_type = C.LLAMA_FLASH_ATTN_TYPE_ENABLED
	params.kv_unified = true
	params.no_perf = true
	if m.CanBranch() {
		params.n_seq_max = MaxSequences
	}

	interrupted := (*C.int32_t)(C.calloc(1, C.sizeof_int32_t))
	c := &Context{
		context:     C.bridge_new_context(m.model, params, interrupted),
		interrupted: (*int32)(interrupted),
		vocabulary:  m.Size(),
	}
	if c.context == nil {
		C.free(unsafe.Pointer(interrupted))
		return nil, failure("make room for %d tokens", size)
	}
	// Without a pool of its own, ggml starts new threads for every pass.
	pool := C.ggml_threadpool_params_default(C.int(threads))
	pool.poll = 1 // spin across the gap between passes, then sleep
	c.threads = C.ggml_threadpool_new(&pool)
	C.llama_attach_threadpool(c.context, c.threads, c.threads)
	c.memory = C.llama_get_memory(c.context)
	c.batch = C.llama_batch_init(MaxBatch, 0, MaxSequences)
	return c, nil
}

// Close frees the context and stops its threads.
func (c *Context) Close() {
	shortlists.Delete(c.threads)
	C.llama_batch_free(c.batch)
	C.llama_free(c.context)
	C.ggml_threadpool_free(c.threads)
	C.free(unsafe.Pointer(c.interrupted))
}

// Decode evaluates a batch in one pass over the weights. Each input must come
// after the one that it follows. When ctx is cancelled, the pass is abandoned.
func (c *Context) Decode(ctx context.Context, batch []Input) error {
	if len(batch) == 0 || len(batch) > MaxBatch {
		return fmt.Errorf("a batch holds 1 to %d tokens, not %d", MaxBatch, len(batch))
	}
	c.fill(batch)
	c.shortlist.deferred = false

	flagged := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		atomic.StoreInt32(c.interrupted, 1)
		close(flagged)
	})
	status := C.bridge_decode(c.context, c.batch)
	if !stop() {
		<-flagged
		atomic.StoreInt32(c.interrupted, 0)
		firstError.Store(nil)
		return ctx.Err()
	}
	switch status {
	case 0:
		if c.shortlist.deferred {
			c.scoreShortlist(batch)
		}
		return nil
	case 1:
		return &Error{"decode", "the context is full"}
	}
	return failure("decode")
}

func (c *Context) fill(batch []Input) {
	c.batch.n_tokens = C.int32_t(len(batch))
	tokens := unsafe.Slice(c.batch.token, MaxBatch)
	positions := unsafe.Slice(c.batch.pos, MaxBatch)
	counts := unsafe.Slice(c.batch.n_seq_id, MaxBatch)
	sequences := unsafe.Slice(c.batch.seq_id, MaxBatch)
	scored := unsafe.Slice(c.batch.logits, MaxBatch)
	for i, input := range batch {
		tokens[i], positions[i] = C.llama_token(input.Token), C.llama_pos(input.Position)
		ids := unsafe.Slice(sequences[i], MaxSequences)[:0]
		for set := input.Sequences; set != 0; set &= set - 1 {
			ids = append(ids, C.llama_seq_id(set.First()))
		}
		counts[i], scored[i] = C.int32_t(len(ids)), 0
		if input.Scored {
			scored[i] = 1
		}
	}
}

// Logits returns the score of every token that could follow a Scored input of
// the last batch. The next Decode or Logits may overwrite them.
func (c *Context) Logits(input int) []float32 {
	s := &c.shortlist
	if !s.deferred {
		return c.output(input)
	}
	s.allLogits = multiply(s.allLogits, s.head, c.output(input)[:s.head.Cols])
	return s.allLogits
}

func (c *Context) output(input int) []float32 {
	return unsafe.Slice((*float32)(C.llama_get_logits_ith(c.context, C.int32_t(input))), c.vocabulary)
}

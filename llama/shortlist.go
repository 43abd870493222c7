package llama

// #include "bridge.h"
import "C"

import (
	"slices"
	"sync"

	"saysh/llama/kernel"
)

// A shortlist takes the output head out of a pass. The pass leaves each scored
// input's final state where its logits would be, and the head's rows are
// multiplied afterwards: those of the listed tokens always, the rest on demand.
type shortlist struct {
	tokens []Token
	rows   []byte // copies of the head's rows, for as many of tokens as have been needed

	head     kernel.Matrix
	deferred bool // whether the last pass left the head to us

	scored         []int     // the inputs of the last batch that have a state
	states, logits []float32 // theirs, the logits for tokens alone
	allLogits      []float32 // for one of them
}

// shortlists finds a context's *shortlist by its pool of threads, which is all
// that ggml tells an operation about whose it is.
var shortlists sync.Map

// Shortlist has later passes score only some tokens, or all if there are none.
// The start that it has in common with the list before costs nothing.
func (c *Context) Shortlist(tokens []Token) {
	s := &c.shortlist
	kept := CommonLength(s.tokens, tokens)
	s.tokens = append(s.tokens[:kept], tokens[kept:]...)
	s.rows = s.rows[:min(len(s.rows), kept*s.head.Type.RowBytes(s.head.Cols))]
	if len(tokens) == 0 {
		shortlists.Delete(c.threads)
	} else {
		shortlists.Store(c.threads, s)
	}
}

// ShortlistedLogits is Logits for the tokens of the shortlist, in its order. It
// returns nil if the pass scored every token, as it does without our kernels.
func (c *Context) ShortlistedLogits(input int) []float32 {
	s := &c.shortlist
	if !s.deferred {
		return nil
	}
	return s.logits[slices.Index(s.scored, input)*len(s.tokens):][:len(s.tokens)]
}

// deferHead stands in for the head's product, if the context has a shortlist.
func (w worker) deferHead(op *tensor, threads *C.struct_ggml_threadpool) bool {
	found, _ := shortlists.Load(threads)
	head, ok := productMatrix(op)
	if found == nil || !ok || head.Rows < head.Cols { // a state must fit in the place of its logits
		return false
	}
	if s := found.(*shortlist); w.thread == 0 {
		s.head, s.deferred = head, true
		states, outputs := elements[float32](op.src[1]), elements[float32](op)
		for i := range len(states) / head.Cols {
			copy(outputs[i*head.Rows:], states[i*head.Cols:][:head.Cols])
		}
	}
	return true
}

// scoreShortlist finishes a pass that deferred the head.
func (c *Context) scoreShortlist(batch []Input) {
	s := &c.shortlist
	size := s.head.Type.RowBytes(s.head.Cols)
	if cap(s.rows) < len(s.tokens)*size { // growing row by row would cost a first request several collections
		s.rows = slices.Grow(s.rows, len(s.tokens)*size*9/8-len(s.rows))
	}
	for _, token := range s.tokens[len(s.rows)/size:] {
		s.rows = append(s.rows, s.head.Data[int(token)*size:][:size]...)
	}
	s.scored, s.states = s.scored[:0], s.states[:0]
	for i, input := range batch {
		if input.Scored {
			s.scored, s.states = append(s.scored, i), append(s.states, c.output(i)[:s.head.Cols]...)
		}
	}
	s.logits = multiply(s.logits, kernel.Matrix{Type: s.head.Type, Rows: len(s.tokens), Cols: s.head.Cols, Data: s.rows}, s.states)
}

// multiply returns the product of a matrix and some states, in the memory of out if that is enough.
func multiply(out []float32, m kernel.Matrix, states []float32) []float32 {
	pool := multipliers.Load()
	multiplier := pool.Get().(*kernel.Multiplier)
	defer pool.Put(multiplier)
	count := len(states) / m.Cols
	out = slices.Grow(out[:0], count*m.Rows)[:count*m.Rows]
	multiplier.Multiply(m, states, count, out, 0, m.Rows)
	return out
}

package llama

// #include "bridge.h"
import "C"

import "unsafe"

// Share makes the tokens of from, at positions start to end, part of to as
// well. Nothing is copied.
func (c *Context) Share(from, to Sequence, start, end int) {
	C.llama_memory_seq_cp(c.memory, C.llama_seq_id(from), C.llama_seq_id(to), C.llama_pos(start), C.llama_pos(end))
}

// Truncate drops all but the first length tokens of a sequence.
func (c *Context) Truncate(sequence Sequence, length int) {
	C.llama_memory_seq_rm(c.memory, C.llama_seq_id(sequence), C.llama_pos(length), -1)
}

// Keep drops every sequence but one.
func (c *Context) Keep(sequence Sequence) {
	C.llama_memory_seq_keep(c.memory, C.llama_seq_id(sequence))
}

// Clear drops every sequence.
func (c *Context) Clear() { C.llama_memory_clear(c.memory, false) }

// Save returns the state of a sequence, which only the same model and build
// can Restore.
func (c *Context) Save(sequence Sequence) ([]byte, error) {
	id := C.llama_seq_id(sequence)
	state := make([]byte, C.llama_state_seq_get_size(c.context, id))
	if C.llama_state_seq_get_data(c.context, octets(state), C.size_t(len(state)), id) == 0 {
		return nil, failure("save a sequence")
	}
	return state, nil
}

// Restore replaces a sequence with one that was saved.
func (c *Context) Restore(sequence Sequence, state []byte) error {
	if C.llama_state_seq_set_data(c.context, octets(state), C.size_t(len(state)), C.llama_seq_id(sequence)) == 0 {
		return failure("restore a sequence")
	}
	return nil
}

func octets(b []byte) *C.uint8_t { return (*C.uint8_t)(unsafe.SliceData(b)) }

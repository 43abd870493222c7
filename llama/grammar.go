package llama

// #include "bridge.h"
import "C"

import "unsafe"

// A Grammar follows one text as it is written, and knows which tokens may come next.
type Grammar struct {
	sampler *C.struct_llama_sampler
}

// NewGrammar compiles GBNF rules that start at "root".
func (v *Vocabulary) NewGrammar(rules string) (*Grammar, error) {
	text := C.CString(rules)
	defer C.free(unsafe.Pointer(text))
	sampler := C.bridge_new_grammar(v.vocab, text)
	if sampler == nil {
		return nil, failure("compile the grammar %.40q", rules)
	}
	return &Grammar{sampler}, nil
}

// Close frees the grammar.
func (g *Grammar) Close() { C.llama_sampler_free(g.sampler) }

// Filter takes the logits of consecutive tokens, and sets to minus infinity
// those of the tokens that may not come next.
func (g *Grammar) Filter(first Token, logits []float32) {
	candidates := make([]C.llama_token_data, len(logits))
	for i, logit := range logits {
		candidates[i] = C.llama_token_data{id: C.llama_token(first) + C.llama_token(i), logit: C.float(logit)}
	}
	C.bridge_filter(g.sampler, unsafe.SliceData(candidates), C.size_t(len(candidates)))
	for i, candidate := range candidates {
		logits[i] = float32(candidate.logit)
	}
}

// Accept moves past a token that Filter allows.
func (g *Grammar) Accept(token Token) error {
	if !C.bridge_accept(g.sampler, C.llama_token(token)) {
		return failure("follow the grammar")
	}
	return nil
}

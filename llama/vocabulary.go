package llama

// #include "bridge.h"
import "C"

import "unsafe"

// A Token is an index into a Vocabulary.
type Token = int32

// CommonLength returns how many tokens two lists start with alike.
func CommonLength(a, b []Token) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// A Vocabulary turns text into tokens and back.
type Vocabulary struct {
	vocab *C.struct_llama_vocab
}

// Size is the number of tokens.
func (v *Vocabulary) Size() int { return int(C.llama_vocab_n_tokens(v.vocab)) }

// Tokenize returns the tokens of text. Whatever looks like a control token in
// it stays text.
func (v *Vocabulary) Tokenize(text string) ([]Token, error) { return v.tokenize(text, false) }

// TokenizeMarkup is Tokenize for a template's own text, in which control
// tokens count.
func (v *Vocabulary) TokenizeMarkup(text string) ([]Token, error) { return v.tokenize(text, true) }

func (v *Vocabulary) tokenize(text string, special bool) ([]Token, error) {
	for room := len(text) + 1; ; {
		tokens := make([]Token, room)
		n := C.bridge_tokenize(v.vocab, chars([]byte(text)), C.int32_t(len(text)),
			(*C.llama_token)(unsafe.SliceData(tokens)), C.int32_t(room), C.bool(special))
		switch {
		case n == C.BRIDGE_THREW:
			return nil, failure("tokenize %.40q", text)
		case n >= 0:
			return tokens[:n:n], nil
		}
		room = int(-n)
	}
}

// Piece returns the bytes that a token writes, which may be part of a
// character. A control token writes none.
func (v *Vocabulary) Piece(token Token) string {
	for room := 32; ; {
		piece := make([]byte, room)
		n := C.bridge_piece(v.vocab, C.llama_token(token), chars(piece), C.int32_t(room))
		if n >= 0 {
			return string(piece[:n])
		}
		room = int(-n)
	}
}

// ControlName returns how a control token is spelt in markup, or "" for any
// other token.
func (v *Vocabulary) ControlName(token Token) string {
	if !C.llama_vocab_is_control(v.vocab, C.llama_token(token)) {
		return ""
	}
	return C.GoString(C.llama_vocab_get_text(v.vocab, C.llama_token(token)))
}

// Ends reports whether a token ends the model's turn.
func (v *Vocabulary) Ends(token Token) bool {
	return bool(C.llama_vocab_is_eog(v.vocab, C.llama_token(token)))
}

// Start returns the token that must open every prompt, if the model has one.
func (v *Vocabulary) Start() (Token, bool) {
	return Token(C.llama_vocab_bos(v.vocab)), bool(C.llama_vocab_get_add_bos(v.vocab))
}

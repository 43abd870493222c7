package draft

// maxSpellings bounds the pieces whose tokens are remembered.
const maxSpellings = 4096

// A speller turns pieces into tokens. It remembers them, as tokenizing is slow.
type speller struct {
	vocabulary Vocabulary
	known      map[string][]int32
}

// tokens returns the tokens of a piece inside a text, or none if it has no such.
func (s speller) tokens(piece string) []int32 {
	tokens, ok := s.known[piece]
	if ok {
		return tokens
	}
	if tokens = s.tokenize("", piece); tokens == nil {
		// SentencePiece puts a space before a text, but not after a line break.
		tokens = s.tokenize("\n", piece)
	}
	if len(s.known) >= maxSpellings {
		clear(s.known)
	}
	s.known[piece] = tokens
	return tokens
}

func (s speller) tokenize(before, piece string) []int32 {
	tokens, err := s.vocabulary.Tokenize(before + piece)
	if err != nil {
		return nil
	}
	return s.ending(tokens, piece)
}

// ending returns the last tokens if they spell exactly text, and otherwise nil.
func (s speller) ending(tokens []int32, text string) []int32 {
	spelt := ""
	for i := len(tokens) - 1; i >= 0 && len(spelt) < len(text); i-- {
		if spelt = s.vocabulary.Piece(tokens[i]) + spelt; spelt == text {
			return tokens[i:]
		}
	}
	return nil
}

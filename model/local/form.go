package local

import (
	"math"

	"saysh/llama"
)

// fit returns the chosen token if the grammar allows it, and otherwise the best
// that it does. Most are allowed, and trying one costs far less than the vocabulary.
func (s *search) fit(chosen choice, logits []float32) choice {
	if !s.allows(chosen.token) {
		s.grammar.Filter(0, logits)
		chosen = likeliest(logits)[0]
		for !s.allows(chosen.token) {
			logits[chosen.token] = float32(math.Inf(-1))
			chosen = likeliest(logits)[0]
		}
	}
	s.grammarErr = s.grammar.Accept(chosen.token)
	return chosen
}

// allows keeps out control tokens too, which the grammar reads by their names
// although they write nothing.
func (s *search) allows(token llama.Token) bool {
	logit := []float32{0}
	s.grammar.Filter(token, logit)
	return logit[0] == 0 && (s.vocabulary.Ends(token) || s.vocabulary.Piece(token) != "")
}

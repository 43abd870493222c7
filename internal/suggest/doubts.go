package suggest

import "slices"

// Doubts are the reasons, other than its risk, not to run a suggestion unasked.
func (s Suggestion) Doubts() []string {
	doubts := slices.Concat(s.Problems, s.Misses)
	if s.Guess {
		doubts = append(doubts, "this is a guess")
	}
	return doubts
}

// SecondLook is the qa_review: it considers whether the command does what was
// asked, by signs too weak to call problems. It can make the verdict worse,
// never better. It does not ask the model: docs/accuracy.md says why.
func (s Suggestion) SecondLook() Suggestion {
	if s.Misses = s.weakSigns; len(s.Misses) > 0 && s.Verdict == Pass {
		s.Verdict = Miss
	}
	return s
}

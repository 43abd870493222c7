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

package local

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// discourageRepeats reorders choices against those that would say again what
// the reply has said. The penalty grows with each repeated word, and falls only
// on a token that opens one, so a name or number can recur and a sentence cannot.
func (s *search) discourageRepeats(choices []choice, reply string) {
	const free, perWord = 2, 0.4
	said := strings.Fields(reply)
	for i, c := range choices {
		repeated := repeatLength(said, s.vocabulary.Piece(c.token))
		choices[i].probability *= math.Pow(perWord, float64(max(repeated-free, 0)))
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.probability, a.probability) })
}

// repeatLength returns how many words, ending with the one that next opens,
// have already been said in a row.
func repeatLength(said []string, next string) (longest int) {
	start, opens := strings.CutPrefix(next, " ")
	for at, word := range said {
		if !opens || start == "" || !strings.HasPrefix(word, start) {
			continue
		}
		length := 1
		for length <= at && said[at-length] == said[len(said)-length] {
			length++
		}
		longest = max(longest, length)
	}
	return longest
}

package local

import (
	"cmp"
	"math"
	"slices"

	"saysh/llama"
)

// discourageRepeats reorders choices against those that would say again what
// the reply has said. The penalty grows with the length of the repeat, so a
// name can recur and a sentence cannot.
func discourageRepeats(choices []choice, reply []llama.Token) {
	const free, perToken = 2, 0.4
	for i, c := range choices {
		choices[i].probability *= math.Pow(perToken, float64(max(repeatLength(reply, c.token)-free, 0)))
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.probability, a.probability) })
}

// repeatLength returns how many tokens, ending with next, the reply already holds in a row.
func repeatLength(reply []llama.Token, next llama.Token) (longest int) {
	for at, token := range reply {
		if token != next {
			continue
		}
		length := 1
		for length <= at && reply[at-length] == reply[len(reply)-length] {
			length++
		}
		longest = max(longest, length)
	}
	return longest
}

package local

import (
	"math"
	"math/rand/v2"
	"slices"

	"saysh/llama"
)

// A choice is a token that could come next.
type choice struct {
	token       llama.Token
	probability float64
}

// likeliest returns the few best tokens, best first; of equals, the lowest.
// Their probabilities are out of those few alone, which hold nearly all the
// mass wherever the model is worth listening to, and spare an exponential for
// each token of the vocabulary.
func likeliest(logits []float32) []choice {
	const kept = 16
	best := make([]llama.Token, 0, kept+1)
	floor := float32(math.Inf(-1))
	for token, logit := range logits {
		if logit <= floor {
			continue
		}
		place := len(best)
		for place > 0 && logits[best[place-1]] < logit {
			place--
		}
		if best = slices.Insert(best, place, llama.Token(token)); len(best) > kept {
			best = best[:kept]
			floor = logits[best[kept-1]]
		}
	}

	choices := make([]choice, len(best))
	total := 0.0
	for i, token := range best {
		choices[i] = choice{token, math.Exp(float64(logits[token] - logits[best[0]]))}
		total += choices[i].probability
	}
	for i := range choices {
		choices[i].probability /= total
	}
	return choices
}

// sample draws one of the choices; at temperature 0, the best.
func sample(choices []choice, temperature float64) choice {
	if temperature == 0 {
		return choices[0]
	}
	// The choice with the largest score is an exact draw (the Gumbel-max trick).
	chosen, top := choices[0], math.Inf(-1)
	for _, c := range choices {
		if score := math.Log(c.probability)/temperature - math.Log(rand.ExpFloat64()); score > top {
			chosen, top = c, score
		}
	}
	return chosen
}

package kernel

import (
	"math"
	"slices"
)

// HeadGranule is what the size of an attention head must be a multiple of.
const HeadGranule = 64

// Attention is one layer's memory of earlier tokens. Keys and Values have a
// cell for each token, of KVHeads heads of HeadSize float16 values.
type Attention struct {
	Heads, KVHeads, HeadSize int
	Scale                    float32
	Keys, Values             []byte
}

// Attend computes the heads from fromHead to toHead of one token's attention.
// Query and out hold all its heads. Mask has a float16 for each cell: zero if
// the token may see the cell, which it must for at least one.
func (mu *Multiplier) Attend(a Attention, query []float32, mask []uint16, out []float32, fromHead, toHead int) {
	const lanes = 8
	headBytes := 2 * a.HeadSize
	cellBytes := a.KVHeads * headBytes
	_, _ = a.Keys[len(mask)*cellBytes-1], a.Values[len(mask)*cellBytes-1]
	_, _ = query[a.Heads*a.HeadSize-1], out[a.Heads*a.HeadSize-1]

	offsets := mu.offsets[:0]
	for cell, hidden := range mask {
		if hidden == 0 {
			offsets = append(offsets, cell*cellBytes)
		}
	}
	cells := len(offsets)
	for len(offsets)%lanes != 0 {
		offsets = append(offsets, offsets[0])
	}
	weights := slices.Grow(mu.weights[:0], len(offsets))[:len(offsets)]
	mu.offsets, mu.weights = offsets, weights

	for head := fromHead; head < toHead; head++ {
		shared := head / (a.Heads / a.KVHeads) * headBytes
		scoreKeys(&query[head*a.HeadSize], a.HeadSize/HeadGranule, &a.Keys[shared], &offsets[0], (cells+3)/4, &weights[0])
		for padding := cells; padding < len(weights); padding++ {
			weights[padding] = -math.MaxFloat32
		}
		var total float32
		exponentiate(&weights[0], len(weights)/lanes, &a.Scale, &total)
		for i := 0; i < a.HeadSize; i += HeadGranule {
			mixValues(&weights[0], &total, &a.Values[shared+2*i], &offsets[0], cells, &out[head*a.HeadSize+i])
		}
	}
}

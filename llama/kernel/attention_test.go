package kernel

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"
)

// attendPlainly is the definition of one head of Attend.
func attendPlainly(a Attention, query []float32, mask []uint16, head int) []float64 {
	at := func(cache []byte, cell, i int) float64 {
		index := (cell*a.KVHeads+head/(a.Heads/a.KVHeads))*a.HeadSize + i
		return float64(float16.Frombits(binary.LittleEndian.Uint16(cache[2*index:])).Float32())
	}
	out, total := make([]float64, a.HeadSize), 0.0
	for cell, hidden := range mask {
		if hidden != 0 {
			continue
		}
		score := 0.0
		for i := range out {
			score += float64(query[head*a.HeadSize+i]) * at(a.Keys, cell, i)
		}
		weight := math.Exp(score * float64(a.Scale))
		total += weight
		for i := range out {
			out[i] += weight * at(a.Values, cell, i)
		}
	}
	for i := range out {
		out[i] /= total
	}
	return out
}

func TestAttendMatchesItsDefinition(t *testing.T) {
	mu, err := NewMultiplier(Best())
	if err != nil {
		t.Skip(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		a := Attention{
			KVHeads: rapid.IntRange(1, 3).Draw(t, "kvHeads"), HeadSize: HeadGranule * rapid.IntRange(1, 3).Draw(t, "granules"),
			Scale: rapid.Float32Range(0.01, 4).Draw(t, "scale"),
		}
		a.Heads = a.KVHeads * rapid.IntRange(1, 3).Draw(t, "group")
		mask := rapid.SliceOfN(rapid.SampledFrom([]uint16{0, 0xfc00}), 1, 40).Draw(t, "mask")
		mask[rapid.IntRange(0, len(mask)-1).Draw(t, "own cell")] = 0
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for _, hidden := range mask {
			for range a.KVHeads * a.HeadSize {
				for _, cache := range []*[]byte{&a.Keys, &a.Values} {
					value := float16.Fromfloat32(float32(random.NormFloat64()))
					if hidden != 0 {
						value = float16.NaN() // must never be read
					}
					*cache = binary.LittleEndian.AppendUint16(*cache, value.Bits())
				}
			}
		}
		query, out := make([]float32, a.Heads*a.HeadSize), make([]float32, a.Heads*a.HeadSize)
		for i := range query {
			query[i] = float32(random.NormFloat64())
		}

		mu.Attend(a, query, mask, out, 0, a.Heads)
		for head := range a.Heads {
			for i, want := range attendPlainly(a, query, mask, head) {
				if got := float64(out[head*a.HeadSize+i]); !(math.Abs(got-want) < 1e-4) {
					t.Fatalf("head %d, value %d: got %g, want %g", head, i, got, want)
				}
			}
		}
	})
}

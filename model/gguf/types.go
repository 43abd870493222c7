package gguf

import (
	"math"
	"slices"

	"github.com/x448/float16"
)

// A Type is a way to store weights, numbered as in ggml.
type Type uint32

// The types that Write can produce.
const (
	F32  Type = 0
	F16  Type = 1
	Q8_0 Type = 8
)

// BlockSize is the number of weights that share a scale in Q8_0. The length of
// a row must be a multiple of it.
const BlockSize = 32

// blocks gives the weights and the bytes in one block of each common type.
var blocks = [...]struct{ weights, bytes int64 }{
	F32: {1, 4}, F16: {1, 2}, 30: {1, 2}, // BF16
	2: {32, 18}, 3: {32, 20}, 6: {32, 22}, 7: {32, 24}, Q8_0: {BlockSize, 34}, // Q4_0 to Q8_0
	10: {256, 84}, 11: {256, 110}, 12: {256, 144}, 13: {256, 176}, 14: {256, 210}, // Q2_K to Q6_K
	20: {32, 18}, 23: {256, 136}, 39: {32, 17}, // IQ4_NL, IQ4_XS, MXFP4
}

// size returns the bytes that so many weights take, or 0 for a rare type.
func (t Type) size(weights int64) int64 {
	if t >= Type(len(blocks)) || blocks[t].weights == 0 {
		return 0
	}
	return weights / blocks[t].weights * blocks[t].bytes
}

func (t Type) appendRow(b []byte, row []float32) []byte {
	switch t {
	case F32:
		for _, x := range row {
			b = le.AppendUint32(b, math.Float32bits(x))
		}
	case F16:
		for _, x := range row {
			b = le.AppendUint16(b, float16.Fromfloat32(x).Bits())
		}
	case Q8_0:
		for block := range slices.Chunk(row, BlockSize) {
			b = appendQ8Block(b, block)
		}
	}
	return b
}

// appendQ8Block rounds as ggml's reference code does: halves away from zero.
func appendQ8Block(b []byte, block []float32) []byte {
	var largest uint32 // without their sign, floats are ordered as their bits are
	for _, x := range block {
		largest = max(largest, math.Float32bits(x)&math.MaxInt32)
	}
	scale := math.Float32frombits(largest) / 127
	var inverse float32
	if scale > 1e-30 { // below this the inverse could overflow, and the stored scale is 0
		inverse = 1 / scale
	}
	b = le.AppendUint16(b, float16.Fromfloat32(scale).Bits())
	for _, x := range block {
		steps := float64(float32(x * inverse))
		b = append(b, byte(int8(steps+math.Copysign(0.5, steps))))
	}
	return b
}

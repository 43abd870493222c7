package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

// A group emits the code that multiplies the tile by a few tokens. Every token
// gets the same operations in the same order, whatever the group's size.
type group struct {
	product
	size    int
	records register // the first token's record
	sums    register // the first token's slots
}

// A pair has a vector for each band.
type pair [bands]vector

func (g group) loadSlot(base register, slot int) (p pair) {
	for band := range p {
		p[band] = g.load(g.slot(base, slot, band))
	}
	return p
}

func (g group) sum(token, slot, band int) memory {
	return g.slot(g.sums, token*tokenSlots+slot, band)
}

func (g group) multiply(blocks memory) {
	weights, x := g.copy(g.tile), g.copy(g.records)
	g.repeat(fmt.Sprintf("block%d", g.size), blocks, func() {
		for part := range g.scales {
			g.scale(g.dot(weights, x, part), g.loadSlot(weights, slotScales+part), x)
		}
		g.ADDQ(imm32(blockSlots*g.slotBytes()), weights)
		g.ADDQ(imm32(blockBytes), x)
	})
	if g.weightType != q80 {
		g.finishChunk()
	}
}

// dot returns each token's integer products with the part of a block that one
// scale covers.
func (g group) dot(weights, x register, part int) []pair {
	sums := make([]pair, g.size)
	if g.offset != 0 && !g.signedWeights() {
		for token := range sums {
			bias := g.broadcast(at(x, token*recordBytes+blockBias+4*part))
			sums[token] = pair{bias, g.load(bias)}
		}
	}
	steps := blockSteps / g.scales
	for step := part * steps; step < (part+1)*steps; step++ {
		g.prefetch(g.groupPrefetches(), step, blockSteps)
		w := g.loadSlot(weights, step)
		var magnitudes pair
		if g.signedWeights() {
			magnitudes = pair{g.apply(g.VPABSB, w[0]), g.apply(g.VPABSB, w[1])}
		}
		for token := range sums {
			a := g.broadcast(at(x, token*recordBytes+4*step))
			for band, sum := range sums[token] {
				sums[token][band] = g.addBytes(sum, w[band], magnitudes[band], a)
			}
		}
	}
	return sums
}

// addBytes adds the products of w's and a's bytes to sum, which may be nil.
func (g group) addBytes(sum, w, magnitude, a vector) vector {
	switch {
	case g.vnni:
		return g.accumulate(g.VPDPBUSD, a, w, sum)
	case g.wordSums():
		// A word ends with 16 products of 15 by 127 (Q4_K) or, with its bias, 8
		// of 32 by 127 (Q6_K). Both fit, so wrapping on the way does no harm.
		return g.add(g.VPADDW, g.apply(g.VPMADDUBSW, a, w), sum)
	}
	words := g.apply(g.VPMADDUBSW, g.apply(g.VPSIGNB, w, a), magnitude)
	return g.addWords(sum, g.constant(0x00010001), words)
}

// addWords adds the products of a's and b's words to sum, which may be nil.
func (g group) addWords(sum vector, a operand.Op, b vector) vector {
	if g.vnni {
		return g.accumulate(g.VPDPWSSD, a, b, sum)
	}
	return g.add(g.VPADDD, g.apply(g.VPMADDWD, a, b), sum)
}

func (g group) accumulate(in instruction, a, b operand.Op, sum vector) vector {
	if sum == nil {
		sum = g.zero()
	}
	emit(in, a, b, sum)
	return sum
}

func (g group) add(in instruction, x, sum vector) vector {
	if sum == nil {
		return x
	}
	emit(in, x, sum, sum)
	return sum
}

// scale multiplies the sums by the weights' scales and adds them to the
// chunk's sums or, for Q8_0, straight to the totals.
func (g group) scale(sums []pair, scales pair, x register) {
	for token := range sums {
		var own vector
		if g.weightType == q80 {
			own = g.broadcast(at(x, token*recordBytes+blockScale))
		}
		for band, sum := range sums[token] {
			to, scale := g.sum(token, slotChunkSum, band), scales[band]
			if own != nil {
				to, scale = g.sum(token, slotTotal, band), g.apply(g.VMULPS, own, scale)
			}
			if g.wordSums() {
				g.VPMADDWD(scale, sum, sum)
				g.VPADDD(to, sum, sum)
			} else {
				g.VCVTDQ2PS(sum, sum)
				g.VFMADD213PS(to, scale, sum)
			}
			g.VMOVUPS(sum, to)
		}
	}
}

// finishChunk moves a K type's chunk sums, less Q4_K's minimums and times the
// activations' scale, to the totals.
func (g group) finishChunk() {
	mins := make([]pair, g.size)
	if g.weightType == q4K {
		for i := range chunkBlocks / 2 {
			m := g.loadSlot(g.tile, slotMins+i)
			for token := range mins {
				blockSums := g.broadcast(at(g.records, token*recordBytes+recordSums+4*i))
				for band, sum := range mins[token] {
					mins[token][band] = g.addWords(sum, blockSums, m[band])
				}
			}
		}
	}
	zero := g.zero()
	for token := range mins {
		scale := g.broadcast(at(g.records, token*recordBytes+recordScale))
		for band, minimum := range mins[token] {
			sum := g.load(g.sum(token, slotChunkSum, band))
			g.VMOVUPS(zero, g.sum(token, slotChunkSum, band))
			if g.wordSums() {
				g.VCVTDQ2PS(sum, sum)
				g.VMULPS(g.slot(g.tile, slotScale, band), sum, sum)
			}
			if minimum != nil {
				g.VCVTDQ2PS(minimum, minimum)
				g.VFNMADD231PS(g.slot(g.tile, slotMinScale, band), minimum, sum)
			}
			g.VFMADD213PS(g.sum(token, slotTotal, band), scale, sum)
			g.VMOVUPS(sum, g.sum(token, slotTotal, band))
		}
	}
}

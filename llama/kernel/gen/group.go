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

func (g group) multiply() {
	if g.weightType == q80 {
		g.multiplyQ80()
		return
	}
	chunk := g.newChunkSums()
	block, steps, x := g.copy(g.tile), g.copy(g.tile), g.copy(g.records)
	var mask vector
	if g.packedNibbles() {
		mask = g.load(g.constant(0x0f0f0f0f))
	}
	g.repeat(fmt.Sprintf("block%d", g.size), kBlocks, func() {
		for part := range g.scales {
			g.scale(g.dot(steps, x, part, mask), g.loadSlot(block, slotScales+part), chunk)
		}
		g.ADDQ(imm32(blockBytes), x)
		if mask == nil {
			g.ADDQ(imm32(blockSlots*g.slotBytes()), block)
			g.MOVQ(block, steps)
			return
		}
		// After an even block, stay on its steps and take the other nibbles.
		g.VXORPS(g.constant(0xffffffff), mask, mask)
		g.CMPQ(steps, block)
		g.LEAQ(g.slot(block, blockSlots, 0), block)
		g.CMOVQNE(block, steps)
	})
	g.finishChunk(chunk)
}

func (g group) multiplyQ80() {
	sums := g.dot(g.tile, g.records, 0, nil)
	var scales pair
	for band := range scales {
		scales[band] = g.apply(g.VCVTPH2PS, g.slot(g.tile, slotScales, band))
	}
	for token := range sums {
		own := g.broadcast(g.record(g.records, token, blockScale))
		for band, sum := range sums[token] {
			g.VCVTDQ2PS(sum, sum)
			g.addScaled(sum, g.apply(g.VMULPS, own, scales[band]), g.sum(token, slotTotal, band))
		}
	}
}

// addScaled adds x times scale to a register or to memory. It may change x.
func (g group) addScaled(x, scale vector, to operand.Op) {
	if !operand.IsMem(to) {
		g.VFMADD231PS(x, scale, to)
		return
	}
	g.VFMADD213PS(to, scale, x)
	g.VMOVUPS(x, to)
}

// chunkSums says where each token's and band's sum over a chunk is kept.
type chunkSums [][bands]operand.Op

// newChunkSums returns sums of zero, in registers if those suffice for them,
// for the blocks' sums and for four operands.
func (g group) newChunkSums() chunkSums {
	chunk := make(chunkSums, g.size)
	for token := range chunk {
		for band := range bands {
			chunk[token][band] = g.sum(token, slotChunkSum, band)
			if 2*bands*g.size+4 <= g.registers() {
				chunk[token][band] = g.zero()
			}
		}
	}
	return chunk
}

// scale adds integer sums, times the weights' scales, to the chunk's sums.
func (g group) scale(sums []pair, scales pair, chunk chunkSums) {
	for token := range sums {
		for band, sum := range sums[token] {
			to := chunk[token][band]
			if !g.wordSums() {
				g.VCVTDQ2PS(sum, sum)
				g.addScaled(sum, scales[band], to)
				continue
			}
			g.VPMADDWD(scales[band], sum, sum)
			if operand.IsMem(to) {
				g.VPADDD(to, sum, sum)
				g.VMOVUPS(sum, to)
			} else {
				g.VPADDD(sum, to, to)
			}
		}
	}
}

// finishChunk moves the chunk's sums, less Q4_K's minimums and times the
// activations' scale, to the totals.
func (g group) finishChunk(chunk chunkSums) {
	mins := make([]pair, g.size)
	if g.weightType == q4K {
		for i := range kBlocks / 2 {
			m := g.loadSlot(g.tile, slotMins+i)
			for token := range mins {
				blockSums := g.broadcast(g.record(g.records, token, recordSums+4*i))
				for band, sum := range mins[token] {
					mins[token][band] = g.addWords(sum, blockSums, m[band])
				}
			}
		}
	}
	zero := g.zero()
	for token := range mins {
		scale := g.broadcast(g.record(g.records, token, recordScale))
		for band, minimum := range mins[token] {
			sum, inRegister := chunk[token][band].(vector)
			if !inRegister {
				sum = g.load(chunk[token][band])
				g.VMOVUPS(zero, chunk[token][band])
			}
			if g.wordSums() {
				g.VCVTDQ2PS(sum, sum)
				g.VMULPS(g.slot(g.tile, slotScale, band), sum, sum)
			}
			if minimum != nil {
				g.VCVTDQ2PS(minimum, minimum)
				g.VFNMADD231PS(g.slot(g.tile, slotMinScale, band), minimum, sum)
			}
			g.addScaled(sum, scale, g.sum(token, slotTotal, band))
		}
	}
}

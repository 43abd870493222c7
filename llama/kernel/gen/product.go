package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

// A product emits the function that multiplies one tile's rows, from their
// first column to their last, by a batch of tokens.
type product struct {
	variant
	tile        register
	ahead, pace register // the next address to prefetch, and how far it then moves
}

// product emits the function and returns its name.
func (v variant) product() string {
	name := v.symbol("multiply")
	v.Function(name)
	v.Pragma("noescape")
	v.SignatureExpr("func(rows *byte, stride, chunks int, records *byte, tokens int, out *float32, outStride int, ahead *byte)")

	p := product{variant: v, tile: v.GP64(), ahead: v.GP64(), pace: v.GP64()}
	rows, ahead, chunks := p.local("rows"), p.local("ahead"), p.local("chunks")
	scratch := p.AllocLocal((tileSlots+batchTokens*tokenSlots)*p.slotBytes() + cacheLine)
	p.LEAQ(scratch.Offset(cacheLine-1), p.tile)
	p.ANDQ(imm32(-cacheLine), p.tile)
	p.setPace()
	p.clearSums()

	records := p.argument("records")
	p.countDown("chunk", chunks, func() {
		p.MOVQ(ahead, p.ahead)
		p.unpack(rows)
		p.eachGroup(records)
		p.ADDQ(imm32(p.chunkBytes), rows)
		p.ADDQ(imm32(p.chunkBytes*p.tileRows()), ahead)
	})

	p.storeTotals()
	p.VZEROUPPER()
	p.RET()
	return name
}

// eachGroup multiplies the tile by all tokens: in full groups, then the rest.
func (p product) eachGroup(records register) {
	label := func(size int) string { return fmt.Sprintf("group%d", size) }
	left, sums := p.argument("tokens"), p.firstSums()
	for size := p.group; size > 0; size-- {
		p.Label(label(size))
		p.CMPQ(left, imm32(size))
		p.JL(operand.LabelRef(label(size - 1)))
		group{p, size, records, sums}.multiply()
		p.ADDQ(imm32(size*p.recordBytes()), records)
		p.ADDQ(imm32(size*tokenSlots*p.slotBytes()), sums)
		p.SUBQ(imm32(size), left)
		p.JZ(operand.LabelRef(label(0)))
		if size == p.group {
			p.JMP(operand.LabelRef(label(size)))
		}
	}
	p.Label(label(0))
}

func (p product) firstSums() register { return p.address(p.slot(p.tile, tileSlots, 0)) }

// eachToken emits a loop over the tokens' slots.
func (p product) eachToken(label string, body func(sums register)) {
	sums := p.firstSums()
	p.countDown(label, p.argument("tokens"), func() {
		body(sums)
		p.ADDQ(imm32(tokenSlots*p.slotBytes()), sums)
	})
}

func (p product) clearSums() {
	zero := p.zero()
	p.eachToken("clear", func(sums register) {
		for band := range bands {
			p.VMOVUPS(zero, p.slot(sums, slotChunkSum, band))
			p.VMOVUPS(zero, p.slot(sums, slotTotal, band))
		}
	})
}

func (p product) storeTotals() {
	out, stride := p.argument("out"), p.argument("outStride")
	p.eachToken("store", func(sums register) {
		for band := range bands {
			p.VMOVUPS(p.load(p.slot(sums, slotTotal, band)), p.slot(out, 0, band))
		}
		p.LEAQ(memory{Base: out, Index: stride, Scale: 4}, out)
	})
}

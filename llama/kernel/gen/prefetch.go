package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const cacheLine = 64

// While it works on a chunk, the code prefetches as many bytes of the next
// tile's rows, in address order. Prefetch instructions stand all through the
// unpacking and the groups, enough to reach every line when there is one group.
// With more groups they advance by less than a line, so that the demand on
// memory stays even.

// bandPrefetches is the number of prefetches in unpacking a block of one band.
func (p product) bandPrefetches() int {
	return ceilDiv(p.chunkBytes*p.lanes(), 2*p.blocks*cacheLine)
}

// groupPrefetches is the number of prefetches in multiplying a block by a group.
func (p product) groupPrefetches() int { return bands * p.bandPrefetches() }

// setPace divides a block's bytes by the prefetches that it gets, rounding up.
func (p product) setPace() {
	count := p.argument("tokens")
	p.ADDQ(imm32(2*p.group-1), count)                      // unpacking counts as a group
	p.IMUL3Q(imm32(ceilDiv(1<<16, p.group)), count, count) // with the shift, a division
	p.SHRQ(imm8(16), count)
	p.IMUL3Q(imm32(p.groupPrefetches()), count, count)
	p.LEAQ(at(count, p.chunkBytes*p.tileRows()/p.blocks-1), reg.RAX)
	p.XORL(reg.EDX, reg.EDX)
	p.DIVQ(count)
	p.MOVQ(reg.RAX, p.pace)
}

// prefetch emits the share of total prefetches that falls to one of several
// parts.
func (p product) prefetch(total, part, parts int) {
	for range total*(part+1)/parts - total*part/parts {
		p.PREFETCHT0(at(p.ahead, 0))
		p.ADDQ(p.pace, p.ahead)
	}
}

// prefetcher emits the function that prefetches a slice all at once.
func (e emitter) prefetcher() {
	e.Function("prefetch")
	e.Pragma("noescape")
	e.SignatureExpr("func(data []byte)")
	line := e.Load(e.Param("data").Base(), e.GP64())
	end := e.Load(e.Param("data").Len(), e.GP64())
	e.ADDQ(line, end)
	e.ANDQ(imm32(-cacheLine), line)
	e.Label("line")
	e.PREFETCHT0(at(line, 0))
	e.ADDQ(imm32(cacheLine), line)
	e.CMPQ(line, end)
	e.JB(operand.LabelRef("line"))
	e.RET()
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

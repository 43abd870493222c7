package main

import "github.com/mmcloughlin/avo/operand"

// A band emits the code that unpacks a chunk of as many rows as a vector has
// lanes, so that each lane holds one row.
type band struct {
	product
	quads           []register // the address of every fourth row
	stride, stride3 register
	to              register // the band's vector in the tile's first slot
}

// unpack fills the tile from the chunk that rows points to.
func (p product) unpack(rows, blocks memory) {
	b := band{product: p, stride: p.argument("stride"), to: p.copy(p.tile)}
	b.stride3 = p.address(memory{Base: b.stride, Index: b.stride, Scale: 2})
	b.quads = []register{p.copy(rows)}
	for i := 1; i < p.lanes()/4; i++ {
		b.quads = append(b.quads, p.address(memory{Base: b.quads[i-1], Index: b.stride, Scale: 4}))
	}
	if p.weightType == q80 {
		b.unpackQ80(blocks)
		return
	}
	p.repeat("unpack", imm32(bands), func() {
		if p.weightType == q4K {
			b.unpackQ4K()
		} else {
			b.unpackQ6K()
		}
		b.nextBand()
	})
}

func (b band) nextBand() {
	for _, quad := range b.quads {
		for range b.lanes() / 8 {
			b.LEAQ(memory{Base: quad, Index: b.stride, Scale: 8}, quad)
		}
	}
	b.ADDQ(imm32(b.width), b.to)
}

func (b band) row(n, offset int) memory {
	m := at(b.quads[n/4], offset)
	switch n % 4 {
	case 1, 2:
		return m.Idx(b.stride, uint8(n%4))
	case 3:
		return m.Idx(b.stride3, 1)
	}
	return m
}

// transpose reads 16 bytes at an offset into each row. The ith result has the
// ith four of them, each row's in its lane.
func (b band) transpose(offset int) [4]vector {
	var load, insert instruction = b.VBROADCASTI128, b.VINSERTI128
	if b.wide() {
		load, insert = b.VBROADCASTI32X4, b.VINSERTI32X4
	}
	var r [4]vector
	for i := range r {
		r[i] = b.apply(load, b.row(i, offset))
		for quad := 1; quad < len(b.quads); quad++ {
			emit(insert, imm8(quad), b.row(4*quad+i, offset), r[i], r[i])
		}
	}
	low01, high01 := b.apply(b.VPUNPCKLDQ, r[1], r[0]), b.apply(b.VPUNPCKHDQ, r[1], r[0])
	low23, high23 := b.apply(b.VPUNPCKLDQ, r[3], r[2]), b.apply(b.VPUNPCKHDQ, r[3], r[2])
	return [4]vector{
		b.apply(b.VPUNPCKLQDQ, low23, low01), b.apply(b.VPUNPCKHQDQ, low23, low01),
		b.apply(b.VPUNPCKLQDQ, high23, high01), b.apply(b.VPUNPCKHQDQ, high23, high01),
	}
}

func (b band) store(x vector, slot int) { b.VMOVUPS(x, b.slot(b.to, slot, 0)) }

// storeScales stores a K type's scales: signed bytes, four to a lane, that
// share a factor.
func (b band) storeScales(factor vector, scales ...vector) {
	if b.wordSums() {
		b.store(factor, slotScale)
	}
	for i := range 4 * len(scales) {
		var scale vector
		if b.wordSums() {
			scale = b.apply(b.VPSRAW, imm8(8), b.pick(scales[i/4], none, i%4, none, i%4))
		} else {
			scale = b.apply(b.VPSRAD, imm8(24), b.shift(scales[i/4], 24-i%4*8))
			b.VCVTDQ2PS(scale, scale)
			b.VMULPS(factor, scale, scale)
		}
		b.store(scale, i/b.scales*blockSlots+slotScales+i%b.scales)
	}
}

// unpackQ4K reads two float16 factors, 12 bytes that hold eight scales and
// eight minimums of six bits, and 128 bytes of which every 32 hold one block in
// their low nibbles and the next in their high ones.
func (b band) unpackQ4K() {
	nibble := b.load(b.constant(0x0f0f0f0f))
	six, upper := b.constant(0x3f3f3f3f), b.constant(0x30303030)
	head := b.transpose(0)
	b.storeScales(b.half(head[0], 0), b.and(six, head[1]), b.merge(upper, b.shift(head[1], -2), b.and(nibble, head[3])))
	b.store(b.half(head[0], 1), slotMinScale)
	for i, mins := range []vector{b.and(six, head[2]), b.merge(upper, b.shift(head[2], -2), b.and(nibble, b.shift(head[3], -4)))} {
		b.store(b.pick(mins, 0, none, 1, none), slotMins+2*i)
		b.store(b.pick(mins, 2, none, 3, none), slotMins+2*i+1)
	}
	for piece := range 8 {
		b.prefetch(b.bandPrefetches(), 0, 1)
		for i, x := range b.transpose(16 + 16*piece) {
			slot := piece/2*2*blockSlots + piece%2*4 + i
			b.store(b.and(nibble, x), slot)
			b.store(b.and(nibble, b.shift(x, -4)), slot+blockSlots)
		}
	}
}

// unpackQ6K reads 128 bytes of low nibbles, 64 bytes of upper bit pairs, 16
// scales and a float16 factor. Each half of the chunk has four blocks: its 64
// bytes of nibbles hold blocks 0 and 1 low and 2 and 3 high, and each of its 32
// bytes of pairs holds a column of all four.
func (b band) unpackQ6K() {
	factor := b.half(b.transpose(194)[3], 1)
	scales := b.transpose(192)
	b.storeScales(factor, scales[:]...)
	nibble, upper := b.load(b.constant(0x0f0f0f0f)), b.load(b.constant(0x30303030))
	for quarter := range 4 {
		half, piece := quarter/2, quarter%2
		pairs := b.transpose(128 + 16*quarter)
		for first := range 2 {
			b.prefetch(b.bandPrefetches(), 0, 1)
			for i, x := range b.transpose(64*half + 32*first + 16*piece) {
				for block := first; block < 4; block += 2 {
					low := b.and(nibble, b.shift(x, -4*(block/2)))
					b.store(b.merge(upper, b.shift(pairs[i], 4-2*block), low), (4*half+block)*blockSlots+4*piece+i)
				}
			}
		}
	}
}

// unpackQ80 reads blocks of a float16 scale and 32 signed bytes.
func (b band) unpackQ80(blocks memory) {
	const size = 2 + blockCols
	signs := b.load(b.constant(0x80808080))
	bandsLeft := b.AllocLocal(8)
	b.MOVQ(imm32(bands), bandsLeft)
	b.Label("unpack")
	b.repeat("unpackBlock", blocks, func() {
		b.store(b.half(b.transpose(0)[0], 0), slotScales)
		for piece := range 2 {
			b.prefetch(b.bandPrefetches(), piece, 2)
			for i, x := range b.transpose(2 + 16*piece) {
				if !b.signedWeights() {
					b.VXORPS(signs, x, x)
				}
				b.store(x, 4*piece+i)
			}
		}
		for _, quad := range b.quads {
			b.ADDQ(imm32(size), quad)
		}
		b.ADDQ(imm32(blockSlots*b.slotBytes()), b.to)
	})
	back := b.GP64()
	b.IMUL3Q(imm32(size), blocks, back)
	for _, quad := range b.quads {
		b.SUBQ(back, quad)
	}
	b.MOVQ(b.tile, b.to)
	b.nextBand()
	b.DECQ(bandsLeft)
	b.JNZ(operand.LabelRef("unpack"))
}

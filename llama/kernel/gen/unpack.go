package main


// A band emits the code that unpacks a chunk of as many rows as a vector has
// lanes, so that each lane holds one row.
type band struct {
	product
	quads           []register // the address of every fourth row
	stride, stride3 register
	to              register // the band's vector in the tile's first slot
}

// unpack fills the tile from the chunk that rows points to.
func (p product) unpack(rows memory) {
	b := band{product: p, stride: p.argument("stride"), to: p.copy(p.tile)}
	b.stride3 = p.address(memory{Base: b.stride, Index: b.stride, Scale: 2})
	b.quads = []register{p.copy(rows)}
	for i := 1; i < p.lanes()/4; i++ {
		b.quads = append(b.quads, p.address(memory{Base: b.quads[i-1], Index: b.stride, Scale: 4}))
	}
	p.repeat("unpack", bands, func() {
		switch p.weightType {
		case q4K:
			b.unpackQ4K()
		case q6K:
			b.unpackQ6K()
		case q80:
			b.unpackQ80()
		}
		for _, quad := range b.quads {
			for range b.lanes() / 8 {
				b.LEAQ(memory{Base: quad, Index: b.stride, Scale: 8}, quad)
			}
		}
		b.ADDQ(imm32(b.width), b.to)
	})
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

// span is how many bytes of each row one load best takes.
func (b band) span() int { return b.width / 2 }

// transpose reads n bytes, a multiple of 16, at an offset into each row. The
// ith result has the ith four of them, each row's in its lane.
func (b band) transpose(offset, n int) []vector {
	var steps []vector
	for at := offset; at < offset+n; at += b.span() {
		var first, second [4]vector
		for i := range first {
			first[i] = b.twoRows(i, at)
			if b.wide() {
				near, far := first[i], b.twoRows(i+8, at)
				first[i] = b.apply(b.VSHUFI32X4, imm8(0b10_00_10_00), far, near)
				if n > 16 {
					second[i] = b.apply(b.VSHUFI32X4, imm8(0b11_01_11_01), far, near)
				}
			}
		}
		steps = append(steps, b.interleave(first)...)
		if second[0] != nil {
			steps = append(steps, b.interleave(second)...)
		}
	}
	return steps
}

// twoRows fills a vector's halves from the rows n and n+4.
func (b band) twoRows(n, offset int) vector {
	if b.wide() {
		return b.apply(b.VINSERTI64X4, imm8(1), b.row(n+4, offset), b.apply(b.VBROADCASTI64X4, b.row(n, offset)))
	}
	return b.apply(b.VINSERTI128, imm8(1), b.row(n+4, offset), b.apply(b.VBROADCASTI128, b.row(n, offset)))
}

// interleave transposes the 4x4 lanes in every 16 bytes of four vectors.
func (b band) interleave(r [4]vector) []vector {
	low01, high01 := b.apply(b.VPUNPCKLDQ, r[1], r[0]), b.apply(b.VPUNPCKHDQ, r[1], r[0])
	low23, high23 := b.apply(b.VPUNPCKLDQ, r[3], r[2]), b.apply(b.VPUNPCKHDQ, r[3], r[2])
	return []vector{
		b.apply(b.VPUNPCKLQDQ, low23, low01), b.apply(b.VPUNPCKHQDQ, low23, low01),
		b.apply(b.VPUNPCKLQDQ, high23, high01), b.apply(b.VPUNPCKHQDQ, high23, high01),
	}
}

func (b band) store(x vector, slot int) { b.VMOVUPS(x, b.slot(b.to, slot, 0)) }

// storeScales stores a K type's scales, which share a factor. They are signed
// bytes, four to a lane, of which the first few may be skipped.
func (b band) storeScales(factor vector, skip int, scales ...vector) {
	if b.wordSums() {
		b.store(factor, slotScale)
	} else {
		b.VMULPS(b.float(1.0/(1<<24)), factor, factor)
	}
	for i := range kBlocks * b.scales {
		x, n := scales[(skip+i)/4], (skip+i)%4
		if b.wordSums() {
			x = b.apply(b.VPSRAW, imm8(8), b.pick(x, none, n, none, n))
		} else {
			x = b.pick(x, none, none, none, n)
			b.VCVTDQ2PS(x, x)
			b.VMULPS(factor, x, x)
		}
		if b.packedNibbles() && i%2 == 1 {
			b.VMULPS(b.float(1.0/16), x, x)
		}
		b.store(x, i/b.scales*blockSlots+slotScales+i%b.scales)
	}
}

// unpackQ4K reads two float16 factors, 12 bytes that hold eight scales and
// eight minimums of six bits, and 128 bytes of which every 32 hold one block in
// their low nibbles and the next in their high ones.
func (b band) unpackQ4K() {
	nibble := b.load(b.constant(0x0f0f0f0f))
	six, upper := b.constant(0x3f3f3f3f), b.constant(0x30303030)
	head := b.transpose(0, 16)
	b.storeScales(b.half(head[0], 0), 0, b.and(six, head[1]), b.merge(upper, b.shift(head[1], -2), b.and(nibble, head[3])))
	b.store(b.half(head[0], 1), slotMinScale)
	for i, mins := range []vector{b.and(six, head[2]), b.merge(upper, b.shift(head[2], -2), b.and(nibble, b.shift(head[3], -4)))} {
		b.store(b.pick(mins, 0, none, 1, none), slotMins+2*i)
		b.store(b.pick(mins, 2, none, 3, none), slotMins+2*i+1)
	}
	for at := 0; at < 128; at += b.span() {
		for i, x := range b.transpose(16+at, b.span()) {
			b.prefetch(2*b.bandPrefetches(), at%32/4+i, blockSteps)
			slot := at/32*2*blockSlots + at%32/4 + i
			if b.packedNibbles() {
				b.store(x, slot)
				continue
			}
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
	tail := b.transpose(b.chunkBytes-32, 32)
	b.storeScales(b.half(tail[7], 1), 14, tail...)
	nibble, upper := b.load(b.constant(0x0f0f0f0f)), b.load(b.constant(0x30303030))
	for at := 0; at < 64; at += b.span() {
		half, col := at/32, at%32
		pairs := b.transpose(128+at, b.span())
		for first := range 2 {
			for i, x := range b.transpose(64*half+32*first+col, b.span()) {
				b.prefetch(2*b.bandPrefetches(), col/4+i, blockSteps)
				for block := first; block < 4; block += 2 {
					low := b.and(nibble, b.shift(x, -4*(block/2)))
					b.store(b.merge(upper, b.shift(pairs[i], 4-2*block), low), (4*half+block)*blockSlots+col/4+i)
				}
			}
		}
	}
}

// unpackQ80 reads a float16 scale and 32 signed bytes.
func (b band) unpackQ80() {
	halves := b.slot(b.to, slotScales+1, 0)
	for n := 0; n < b.lanes(); n += 2 {
		two := b.GP32()
		b.MOVL(b.row(n+1, -2), two)
		b.MOVW(b.row(n, 0), two.As16())
		b.MOVL(two, halves.Offset(2*n))
	}
	signs := b.load(b.constant(0x80808080))
	for step, x := range b.transpose(2, blockCols) {
		b.prefetch(b.bandPrefetches(), step, blockSteps)
		if !b.signedWeights() {
			b.VXORPS(signs, x, x)
		}
		b.store(x, step)
	}
	b.store(b.apply(b.VCVTPH2PS, halves), slotScales)
}

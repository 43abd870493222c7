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

func (b band) store(x vector, slot int) { b.VMOVUPS(x, b.slot(b.to, slot, 0)) }

// storeScales stores a K type's scales, which share a factor. They are signed
// bytes, four to a lane, of which the first few may be skipped.
func (b band) storeScales(factor vector, skip int, scales ...vector) {
	if b.wordSums() {
		b.store(factor, slotScale)
	} else {
		b.VMULPS(b.float(1.0/(1<<24)), factor, factor) // a scale keeps its sign in a lane's top byte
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
			b.VMULPS(b.float(1.0/16), x, x) // upper nibbles are masked, not shifted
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
	for from := 0; from < 128; from += b.span() {
		for i, x := range b.transpose(16+from, b.span()) {
			b.prefetch(2*b.bandPrefetches(), from%32/4+i, blockSteps)
			slot := from/32*2*blockSlots + from%32/4 + i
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
	for from := 0; from < 64; from += b.span() {
		half, col := from/32, from%32
		pairs := b.transpose(128+from, b.span())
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

// unpackQ80 reads a float16 scale and 32 signed bytes. The scales go through
// the integer units, which have nothing else to do.
func (b band) unpackQ80() {
	for n := 0; n < b.lanes(); n += 2 {
		two := b.GP32()
		b.MOVL(b.row(n+1, -2), two)
		b.MOVW(b.row(n, 0), two.As16())
		b.MOVL(two, b.slot(b.to, slotScales, 0).Offset(2*n))
	}
	var signs vector
	if !b.signedWeights() {
		signs = b.load(b.constant(0x80808080))
	}
	for step, x := range b.transpose(2, blockCols) {
		b.prefetch(b.bandPrefetches(), step, blockSteps)
		if b.signedWeights() {
			b.store(b.apply(b.VPABSB, x), slotMagnitudes+step)
		} else {
			b.VXORPS(signs, x, x)
		}
		b.store(x, step)
	}
}

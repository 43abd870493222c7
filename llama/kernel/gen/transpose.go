package main

// row addresses a byte of the band's nth row.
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
	for from := offset; from < offset+n; from += b.span() {
		var first, second [4]vector
		for i := range first {
			first[i] = b.twoRows(i, from)
			if b.wide() {
				near, far := first[i], b.twoRows(i+8, from)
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

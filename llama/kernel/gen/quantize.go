package main

// A quantizer emits the function that turns one token's activations into
// records, with the values of ggml's Q8_K or Q8_0.
type quantizer struct {
	variant
}

// quantizer emits the function and returns its name.
func (v variant) quantizer() string {
	name := v.symbol("quantize")
	v.Function(name)
	v.Pragma("noescape")
	v.SignatureExpr("func(x *float32, chunks int, records *byte, stride int)")

	v.width = 32 // a block's bytes fill one such vector
	q := quantizer{v}
	if q.weightType == q80 {
		q.toQ80()
	} else {
		q.eachChunk("chunk", q.toQ8K)
	}
	q.VZEROUPPER()
	q.RET()
	return name
}

func (q quantizer) eachChunk(label string, body func(x, record register)) {
	x, record, stride := q.argument("x"), q.argument("records"), q.argument("stride")
	q.countDown(label, q.argument("chunks"), func() {
		body(x, record)
		q.ADDQ(imm32(4*q.blocks*blockCols), x)
		q.ADDQ(stride, record)
	})
}

// Where all values are zero or next to it, the multiplier is infinite and the
// bytes are meaningless. The scale is then zero, and so is their product.

func (q quantizer) toQ8K(x, record register) {
	multiplier := q.multiplier(q.largest(x, kBlocks*blockCols))
	scale := q.apply(q.VDIVPS, multiplier, q.load(q.float(1)))
	q.VMOVSS(scale.AsX(), at(record, recordScale))
	sums := q.address(at(record, recordSums))
	x, block := q.copy(x), q.copy(record)
	q.repeat("block", kBlocks, func() {
		bytes := q.round(x, block, multiplier)
		if q.weightType == q6K {
			q.storeBias(bytes, block)
		} else {
			q.VPEXTRW(imm8(0), q.weigh(q.wordPairs(bytes), 1).AsX(), at(sums, 0))
			q.ADDQ(imm32(2), sums)
		}
		q.ADDQ(imm32(4*blockCols), x)
		q.ADDQ(imm32(blockBytes), block)
	})
}

// toQ80 takes two loops, because one would be too long a chain of
// dependencies for the CPU to overlap. The multiplier waits in the bias's place.
func (q quantizer) toQ80() {
	q.eachChunk("measure", func(x, block register) {
		largest := q.largest(x, blockCols)
		q.VMOVSS(q.multiplier(largest).AsX(), at(block, blockBias))
		scale := q.apply(q.VDIVPS, q.float(127), largest).AsX()
		q.VCVTPS2PH(imm8(0), scale, scale)
		q.VCVTPH2PS(scale, scale)
		q.VMOVSS(scale, at(block, blockScale))
	})
	q.eachChunk("round", func(x, block register) {
		bytes := q.round(x, block, q.broadcast(at(block, blockBias)))
		if !q.signedWeights() {
			q.storeBias(bytes, block)
		}
	})
}

// largest returns, in every lane, the largest magnitude of n values. Comparing
// them as integers lets a NaN win, and so reach the result.
func (q quantizer) largest(x register, n int) vector {
	unsigned := q.load(q.constant(0x7fffffff))
	var of func(first, n int) vector
	of = func(first, n int) vector {
		if n == q.lanes() {
			return q.and(at(x, 4*first), unsigned)
		}
		return q.apply(q.VPMAXSD, of(first, n/2), of(first+n/2, n/2))
	}
	return q.reduce(q.VPMAXSD, of(0, n), true)
}

func (q quantizer) multiplier(largest vector) vector {
	return q.apply(q.VDIVPS, largest, q.load(q.float(127)))
}

// round stores and returns a block's bytes.
func (q quantizer) round(x, block register, multiplier vector) vector {
	var n [4]vector
	for i := range n {
		n[i] = q.apply(q.VCVTPS2DQ, q.apply(q.VMULPS, at(x, i*q.width), multiplier))
	}
	packed := q.apply(q.VPACKSSWB, q.apply(q.VPACKSSDW, n[3], n[2]), q.apply(q.VPACKSSDW, n[1], n[0]))
	bytes := q.apply(q.VPERMD, packed, q.load(q.constant(0, 4, 1, 5, 2, 6, 3, 7)))
	q.VMOVUPS(bytes, at(block, 0))
	return bytes
}

// wordPairs sums the bytes under each weight scale into two words, as
// VPMADDUBSW would share them out.
func (q quantizer) wordPairs(bytes vector) vector {
	return q.reduce(q.VPADDW, q.apply(q.VPMADDUBSW, bytes, q.load(q.constant(0x01010101))), q.scales == 1)
}

// weigh adds up each pair of words, times a factor.
func (q quantizer) weigh(pairs vector, factor int) vector {
	return q.apply(q.VPMADDWD, q.words(factor), pairs)
}

// storeBias stores the values that the sums must start from to cancel the
// weights' offset.
func (q quantizer) storeBias(bytes vector, block register) {
	bias := q.wordPairs(bytes)
	if q.wordSums() {
		q.VPMULLW(q.words(-q.offset), bias, bias)
	} else {
		bias = q.weigh(bias, -q.offset)
	}
	q.VMOVSS(bias.AsX(), at(block, blockBias))
	if q.scales == 2 {
		q.VEXTRACTI128(imm8(1), bias, bias.AsX())
		q.VMOVSS(bias.AsX(), at(block, blockBias+4))
	}
}

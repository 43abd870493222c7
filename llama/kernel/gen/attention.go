package main

import "math"

// headChunk is how many of a head's values fill the registers at once.
const headChunk = 64

// attention emits the three steps of attention. They are a small part of a
// pass, so AVX2 serves every CPU.
func (e emitter) attention() {
	for _, step := range []struct {
		name, signature string
		body            func()
	}{
		{"scoreKeys", "func(query *float32, chunks int, keys *byte, offsets *int, quads int, scores *float32)", e.scoreKeys},
		{"exponentiate", "func(scores *float32, vectors int, scale *float32, total *float32)", e.exponentiate},
		{"mixValues", "func(weights *float32, total *float32, values *byte, offsets *int, cells int, out *float32)", e.mixValues},
	} {
		e.Function(step.name)
		e.Pragma("noescape")
		e.SignatureExpr(step.signature)
		step.body()
		e.VZEROUPPER()
		e.RET()
	}
}

// scoreKeys multiplies a query by float16 keys, four cells at a time.
func (e emitter) scoreKeys() {
	keys, offsets, scores := e.argument("keys"), e.argument("offsets"), e.argument("scores")
	e.countDown("quad", e.argument("quads"), func() {
		var key [4]register
		var sum [4]vector
		for i := range key {
			key[i], sum[i] = e.copy(at(offsets, 8*i)), e.zero()
			e.ADDQ(keys, key[i])
		}
		query := e.argument("query")
		e.countDown("chunk", e.argument("chunks"), func() {
			for lane := 0; lane < headChunk; lane += e.lanes() {
				q := e.load(at(query, 4*lane))
				for i := range key {
					e.VFMADD231PS(q, e.apply(e.VCVTPH2PS, at(key[i], 2*lane)), sum[i])
				}
			}
			e.ADDQ(imm32(4*headChunk), query)
			for i := range key {
				e.ADDQ(imm32(2*headChunk), key[i])
			}
		})
		halves := e.apply(e.VHADDPS, e.apply(e.VHADDPS, sum[3], sum[2]), e.apply(e.VHADDPS, sum[1], sum[0]))
		e.VMOVUPS(e.apply(e.VADDPS, e.swapHalves(halves), halves).AsX(), at(scores, 0))
		e.ADDQ(imm32(8*len(key)), offsets)
		e.ADDQ(imm32(4*len(key)), scores)
	})
}

// exponentiate replaces each score s by exp(scale*(s-largest)), and totals them.
func (e emitter) exponentiate() {
	eachVector := func(label string, body func(memory)) {
		scores := e.argument("scores")
		e.countDown(label, e.argument("vectors"), func() {
			body(at(scores, 0))
			e.ADDQ(imm32(e.width), scores)
		})
	}
	largest, total := e.load(e.float(-math.MaxFloat32)), e.zero()
	eachVector("largest", func(scores memory) { e.VMAXPS(scores, largest, largest) })
	e.reduce(e.VMAXPS, largest, true)
	scale := e.apply(e.VMULPS, e.float(math.Log2E), e.broadcast(at(e.argument("scale"), 0)))
	eachVector("power", func(scores memory) {
		weights := e.exp2(e.apply(e.VMULPS, scale, e.apply(e.VSUBPS, largest, e.load(scores))))
		e.VMOVUPS(weights, scores)
		e.VADDPS(weights, total, total)
	})
	e.VMOVSS(e.reduce(e.VADDPS, total, true).AsX(), at(e.argument("total"), 0))
}

// exp2 returns 2 to the power of x <= 0: the nearest whole power goes into the
// exponent's bits, and Taylor's series gives the rest to a float's precision.
func (e emitter) exp2(x vector) vector {
	const degree, negligible, mantissaBits = 6, -80, 23
	x = e.apply(e.VMAXPS, e.float(negligible), x)
	whole := e.apply(e.VCVTPS2DQ, x)
	rest := e.apply(e.VSUBPS, e.apply(e.VCVTDQ2PS, whole), x)
	coefficient := func(n int) memory {
		return e.float(float32(math.Pow(math.Ln2, float64(n)) / math.Gamma(float64(n+1))))
	}
	series := e.load(coefficient(degree))
	for n := degree - 1; n >= 0; n-- {
		e.VFMADD213PS(coefficient(n), rest, series)
	}
	return e.apply(e.VPADDD, e.shift(whole, mantissaBits), series)
}

// mixValues writes one chunk of the weighted mean of float16 values.
func (e emitter) mixValues() {
	weights, values, offsets := e.argument("weights"), e.argument("values"), e.argument("offsets")
	sums := make([]vector, headChunk/e.lanes())
	for i := range sums {
		sums[i] = e.zero()
	}
	e.countDown("cell", e.argument("cells"), func() {
		weight, value := e.broadcast(at(weights, 0)), e.copy(at(offsets, 0))
		e.ADDQ(values, value)
		for i, sum := range sums {
			e.VFMADD231PS(weight, e.apply(e.VCVTPH2PS, at(value, 2*i*e.lanes())), sum)
		}
		e.ADDQ(imm32(4), weights)
		e.ADDQ(imm32(8), offsets)
	})
	share := e.apply(e.VDIVPS, e.broadcast(at(e.argument("total"), 0)), e.load(e.float(1)))
	out := e.argument("out")
	for i, sum := range sums {
		e.VMOVUPS(e.apply(e.VMULPS, share, sum), at(out, i*e.width))
	}
}

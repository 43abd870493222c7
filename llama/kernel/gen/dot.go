package main

// dot returns each token's integer products with the part of a block that one
// scale covers. A mask, if any, selects the block's nibbles.
func (g group) dot(weights, x register, part int, mask vector) []pair {
	sums := make([]pair, g.size)
	var ones vector
	if g.signedWeights() {
		ones = g.load(g.words(1))
	} else if g.offset != 0 {
		for token := range sums {
			bias := g.broadcast(g.record(x, token, blockBias+4*part))
			sums[token] = pair{bias, g.load(bias)}
		}
	}
	steps := blockSteps / g.scales
	for step := part * steps; step < (part+1)*steps; step++ {
		g.prefetch(g.groupPrefetches(), step, blockSteps)
		w := g.loadStep(weights, step, mask)
		var magnitudes pair
		if g.signedWeights() {
			magnitudes = g.loadSlot(weights, slotMagnitudes+step)
		}
		for token := range sums {
			a := g.broadcast(g.record(x, token, 4*step))
			for band, sum := range sums[token] {
				if g.signedWeights() {
					products := g.apply(g.VPMADDUBSW, g.apply(g.VPSIGNB, w[band], a), magnitudes[band])
					sums[token][band] = g.addWords(sum, ones, products)
				} else {
					sums[token][band] = g.addBytes(sum, a, w[band])
				}
			}
		}
	}
	return sums
}

func (g group) loadStep(weights register, step int, mask vector) (w pair) {
	if mask == nil {
		return g.loadSlot(weights, step)
	}
	for band := range w {
		w[band] = g.and(g.slot(weights, step, band), mask)
	}
	return w
}

// addBytes adds the products of two vectors' bytes to sum, which may be nil.
func (g group) addBytes(sum, signed, unsigned vector) vector {
	if g.vnni {
		return g.accumulate(g.VPDPBUSD, signed, unsigned, sum)
	}
	// A word ends with 16 products of at most 15 by 127 (Q4_K) or, given its
	// bias, 8 of 32 by 127 (Q6_K). Both fit, so wrapping on the way does no harm.
	return g.add(g.VPADDW, g.apply(g.VPMADDUBSW, signed, unsigned), sum)
}

// addWords adds the products of two vectors' words to sum, which may be nil.
func (g group) addWords(sum, a, b vector) vector {
	if g.vnni {
		return g.accumulate(g.VPDPWSSD, a, b, sum)
	}
	return g.add(g.VPADDD, g.apply(g.VPMADDWD, a, b), sum)
}

func (g group) accumulate(in instruction, a, b, sum vector) vector {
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

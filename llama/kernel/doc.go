// Package kernel multiplies quantised weights by small batches of activations,
// at little more than the cost of reading the weights once. It reads them where
// they lie in the mapped model file. Its assembly, for three kinds of x86-64
// CPU, is written by the generator in gen; elsewhere [Best] returns [None].
//
// # Method
//
// Activations are first rounded to bytes as ggml rounds them: with one scale for
// 256 values (Q8_K) against Q4_K and Q6_K, and one for 32 against Q8_0. The
// results therefore differ from llama.cpp's only in the rounding of float sums.
//
// Rows are taken two vectors' worth at a time: 32 with AVX-512, otherwise 16.
// For each chunk of columns (one of ggml's blocks), these rows are unpacked into
// a tile that stays in the L1 cache, transposed so that each 32-bit lane holds
// four weights of one row. Groups of up to six tokens then run over the tile:
// four activations are broadcast and multiplied into every lane. So unpacking
// is paid once for the whole batch, no sum ever crosses lanes, and a scale is
// applied to a vector of rows at once. Weights are kept unsigned, and each sum
// starts from a value that cancels their offset. Q4_K's minimums are a small
// 16-bit product with the sums of the activations.
//
// With VNNI, one VPDPBUSD does each step. AVX2 adds up VPMADDUBSW's results in
// 16 bits for as long as a scale lasts, and widens and scales them with one
// VPMADDWD. Q8_0 would saturate that way, so there the weights' signs move to
// the activations and each step is widened.
//
// Prefetches for the next tile's rows are spread evenly through all this work,
// in address order, and those for the first tile through the rounding. A pass
// then takes the time of its memory traffic or that of its arithmetic, whichever
// is longer. BenchmarkPass measures it.
//
// Every result comes from the same operations in the same order, whatever the
// batch, the token's place in it and the range of rows. Speculative decoding
// relies on that to leave answers unchanged.
//
// Once products are this cheap, ggml's attention costs as much for each token,
// so [Multiplier.Attend] does that too.
package kernel

//go:generate go run -C gen .

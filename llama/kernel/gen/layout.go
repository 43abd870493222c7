package main

// An instructionSet is a kind of CPU.
type instructionSet struct {
	name  string
	width int  // bytes in a vector
	vnni  bool // VPDPBUSD and VPDPWSSD exist
	group int  // the most tokens whose sums stay in registers together
}

var instructionSets = []instructionSet{
	{name: "AVX2", width: 32, group: 4},
	{name: "AVXVNNI", width: 32, vnni: true, group: 6},
	{name: "AVX512", width: 64, vnni: true, group: 6},
}

// A weightType is one of ggml's formats.
type weightType struct {
	name       string
	chunkBytes int // the size of a chunk of one row in the file
	blocks     int // blocks in a chunk
	scales     int // scales in a block
	offset     int // what must be added to a weight to make it unsigned
}

var (
	q4K = weightType{name: "Q4_K", chunkBytes: 144, blocks: kBlocks, scales: 1}
	q6K = weightType{name: "Q6_K", chunkBytes: 210, blocks: kBlocks, scales: 2, offset: 32}
	q80 = weightType{name: "Q8_0", chunkBytes: 34, blocks: 1, scales: 1, offset: 128}

	weightTypes = []weightType{q4K, q6K, q80}
)

// A variant emits the code for one type on one kind of CPU.
type variant struct {
	emitter
	weightType
}

func (v variant) symbol(verb string) string {
	return verb + v.weightType.name + v.instructionSet.name
}

// Columns are taken in steps of 4 (the bytes of a lane), blocks of 32, and
// chunks, which are ggml's own unit: 256 for the K types and 32 for Q8_0.
const (
	blockCols  = 32
	blockSteps = blockCols / 4
	kBlocks    = 8 // blocks in a K type's chunk

	batchTokens = 64 // the most tokens in one call
	bands       = 2  // a band has one row in each lane; a tile has this many
)

// A record is one chunk of one token's activations, quantised. The records of
// all tokens for a chunk lie together, in the order in which they are read.
const (
	// Each block starts with its 32 signed bytes.
	blockBias  = blockCols     // for each weight scale, what cancels the weights' offset
	blockScale = blockBias + 4 // Q8_0: the block's scale
	blockBytes = blockScale + 4

	recordSums   = kBlocks * blockBytes   // Q4_K: each block's sum, in 16 bits
	recordScale  = recordSums + 2*kBlocks // K types: the chunk's scale
	kRecordBytes = recordScale + 16
)

// record addresses a field in the nth record after base.
func (w weightType) record(base register, n, field int) memory {
	return at(base, n*w.recordBytes()+field)
}

func (w weightType) recordBytes() int {
	if w == q80 {
		return blockBytes
	}
	return kRecordBytes
}

// A tile is one chunk of its rows, unpacked. It is a sequence of slots, each
// with one vector for each band.
const (
	// A block has a slot for each step, then its scales: float16 for Q8_0, words
	// for VPMADDWD, and otherwise float32.
	slotScales = blockSteps
	blockSlots = slotScales + 2

	slotMagnitudes = blockSlots // Q8_0 on AVX2: the steps again, without their signs

	slotScale    = kBlocks * blockSlots // K types on AVX2: the factor that the integer scales share
	slotMinScale = slotScale + 1        // Q4_K: the factor that the minimums share
	slotMins     = slotMinScale + 1     // Q4_K: the blocks' minimums, two to a lane
	tileSlots    = slotMins + kBlocks/2

	// After the tile, each token has a slot for its sums over the chunk and one
	// for its totals.
	slotChunkSum = 0
	slotTotal    = 1
	tokenSlots   = 2
)

func (s instructionSet) registers() int { return s.width / 2 }
func (s instructionSet) lanes() int     { return s.width / 4 }
func (s instructionSet) tileRows() int  { return bands * s.lanes() }
func (s instructionSet) slotBytes() int { return bands * s.width }

// slot addresses one band's vector in the nth slot after base.
func (s instructionSet) slot(base register, n, band int) memory {
	return at(base, n*s.slotBytes()+band*s.width)
}

// signedWeights reports whether the tile holds weights without their offset.
// VPMADDUBSW would saturate on eight unsigned bits.
func (v variant) signedWeights() bool { return !v.vnni && v.weightType == q80 }

// packedNibbles reports whether an even block's steps also hold the next
// block's, in their upper nibbles. That halves the stores, and masking them
// falls to execution units that VPDPBUSD leaves idle.
func (v variant) packedNibbles() bool { return v.vnni && v.weightType == q4K }

// wordSums reports whether a scale's products are summed in 16 bits, and
// scales are integers.
func (v variant) wordSums() bool { return !v.vnni && v.weightType != q80 }

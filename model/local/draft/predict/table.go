package predict

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
)

// A Table holds what was learnt, and is read in place. In order, little-endian:
//
//	version      the text of tableVersion
//	weights      CopyWeights of int8
//	buckets      bucketCount+1 of uint32: where each one's contexts start
//	pieces       MaxPieces+1 of uint32: where each one's text starts
//	contexts     each a uint16 of its key, a uint8 count and that many votes
//	             of a uint16 piece and an int8 weight
//	text         of the pieces
type Table string

const (
	// MaxPieces is how many pieces a Table can vote for.
	MaxPieces = 1 << 13

	tableVersion = "saysh drafts 1\n\x00"
	bucketCount  = 1 << 15
	weightUnit   = 1.0 / 16

	weightsAt  = len(tableVersion)
	bucketsAt  = weightsAt + CopyWeights
	piecesAt   = bucketsAt + 4*(bucketCount+1)
	contextsAt = piecesAt + 4*(MaxPieces+1)
)

// A Vote raises or lowers the score of a piece.
type Vote struct {
	Piece  uint16
	Weight float32
}

// NewTable encodes the weights of copies, up to 255 votes for each context, and
// the pieces that those index.
func NewTable(weights []float32, votes map[Key][]Vote, pieces []string) Table {
	le := binary.LittleEndian
	head := []byte(tableVersion)
	for _, weight := range weights {
		head = append(head, quantise(weight))
	}
	buckets := make([][]byte, bucketCount+1)
	for _, key := range slices.Sorted(maps.Keys(votes)) {
		bucket := append(le.AppendUint16(buckets[key%bucketCount], check(key)), byte(len(votes[key])))
		for _, vote := range votes[key] {
			bucket = append(le.AppendUint16(bucket, vote.Piece), quantise(vote.Weight))
		}
		buckets[key%bucketCount] = bucket
	}
	texts := make([][]byte, MaxPieces+1)
	for i, piece := range pieces {
		texts[i] = []byte(piece)
	}
	var body []byte
	for _, part := range append(buckets, texts...) {
		head, body = le.AppendUint32(head, uint32(contextsAt+len(body))), append(body, part...)
	}
	return Table(append(head, body...))
}

func check(key Key) uint16 { return uint16(key >> 48) }

func quantise(weight float32) byte {
	return byte(int8(max(-127, min(127, math.Round(float64(weight)/weightUnit)))))
}

func (t Table) uint16(at int) uint16 { return uint16(t[at]) | uint16(t[at+1])<<8 }

// part returns what entry i of the index at an offset points to.
func (t Table) part(index, i int) Table {
	offset := func(at int) int { return int(t.uint16(at)) | int(t.uint16(at+2))<<16 }
	return t[offset(index+4*i):offset(index+4*i+4)]
}

func (t Table) piece(i uint16) string { return string(t.part(piecesAt, int(i))) }

// votes returns the encoded votes of a context.
func (t Table) votes(key Key) Table {
	for bucket := t.part(bucketsAt, int(key%bucketCount)); bucket != ""; {
		end := 3 + 3*int(bucket[2])
		if bucket.uint16(0) == check(key) {
			return bucket[3:end]
		}
		bucket = bucket[end:]
	}
	return ""
}

package predict

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// temperature flattens the scores, as a model is less predictable than the
// grammar that the table was learnt from.
const temperature = 1.3

// A Guess is a piece and the chance that it comes next.
type Guess struct {
	Piece  string
	Chance float64
}

// A Predictor predicts from a Table. It is not safe for concurrent use.
type Predictor struct {
	table Table

	// The rest is scratch space.
	scores  [MaxPieces]int32
	isVoted [MaxPieces]bool
	voted   []uint16
	keys    []Key
	copies  []Copy
	odds    []float64
}

// New returns a Predictor for a table.
func New(table Table) *Predictor { return &Predictor{table: table} }

// Next returns the pieces that start with prefix and have at least some chance
// of coming next, the likeliest first.
func (p *Predictor) Next(s *State, prefix string, least float64) []Guess {
	total := p.score(s)
	var guesses []Guess
	for i, odds := range p.odds {
		// The same piece can be reached in several ways, each too unlikely alone.
		if odds < total*least/4 {
			continue
		}
		var piece string
		if i < len(p.voted) {
			piece = p.table.piece(p.voted[i])
		} else {
			piece = p.copies[i-len(p.voted)].Piece
		}
		if piece == "" || !strings.HasPrefix(piece, prefix) {
			continue
		}
		if same := slices.IndexFunc(guesses, func(g Guess) bool { return g.Piece == piece }); same >= 0 {
			guesses[same].Chance += odds / total
		} else {
			guesses = append(guesses, Guess{piece, odds / total})
		}
	}
	guesses = slices.DeleteFunc(guesses, func(g Guess) bool { return g.Chance < least })
	slices.SortStableFunc(guesses, func(a, b Guess) int { return cmp.Compare(b.Chance, a.Chance) })
	return guesses
}

// score sets the odds of the voted pieces and then of the copies, and returns their sum.
func (p *Predictor) score(s *State) float64 {
	p.voted, p.odds = p.voted[:0], p.odds[:0]
	p.keys = s.Contexts(p.keys[:0])
	for _, key := range p.keys {
		for votes := p.table.votes(key); len(votes) >= 3; votes = votes[3:] {
			piece := votes.uint16(0) % MaxPieces
			if !p.isVoted[piece] {
				p.isVoted[piece], p.scores[piece], p.voted = true, 0, append(p.voted, piece)
			}
			p.scores[piece] += int32(int8(votes[2]))
		}
	}
	for _, piece := range p.voted {
		p.isVoted[piece], p.odds = false, append(p.odds, float64(p.scores[piece]))
	}
	p.copies = s.Copies(p.copies[:0])
	for i := range p.copies {
		score := 0
		for _, feature := range &p.copies[i].Features {
			score += int(int8(p.table[weightsAt+int(feature)]))
		}
		p.odds = append(p.odds, float64(score))
	}
	return Exponentiate(p.odds, weightUnit/temperature)
}

// Exponentiate turns scores, times scale, into odds in place, and returns their sum.
func Exponentiate(scores []float64, scale float64) (total float64) {
	const negligible = -12
	best := math.Inf(-1)
	for _, score := range scores {
		if score > best {
			best = score
		}
	}
	for i, score := range scores {
		if scores[i] = 0; (score-best)*scale > negligible {
			scores[i] = math.Exp((score - best) * scale)
			total += scores[i]
		}
	}
	return total
}

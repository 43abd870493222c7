package main

import (
	"log"
	"math"
	"math/rand/v2"

	"saysh/model/local/draft/predict"
	"saysh/model/train"
)

const (
	voteRate = 0.22
	copyRate = 0.1
	// negligible is the gradient below which a weight is left alone.
	negligible = 0.003
)

// A weight learns by AdaGrad.
type weight struct{ value, squares float32 }

func (w *weight) step(gradient, rate float32) {
	const damping = 0.5
	w.squares += gradient * gradient
	w.value += rate * gradient / float32(math.Sqrt(float64(w.squares+damping)))
}

type vote struct {
	weight
	piece uint16
}

// A learner fits the model one piece at a time. A context gets a vote for a
// piece once it has repeatedly seen that piece come as a surprise.
type learner struct {
	weights   []weight
	votes     map[predict.Key][]vote
	pieces    []string
	indexes   map[string]uint16
	surprises []uint8 // by the hash of a context and a piece
	growing   bool
	loss      float64
	steps     int

	// The rest is scratch space.
	keys   []predict.Key
	lists  [][]vote
	copies []predict.Copy
	voted  []uint16
	places [predict.MaxPieces]int // in voted, plus one
	scores []float64
}

func learn(rows []train.Row, random *rand.Rand) predict.Table {
	l := &learner{
		weights: make([]weight, predict.CopyWeights), votes: map[predict.Key][]vote{},
		indexes: map[string]uint16{}, surprises: make([]uint8, 1<<27), growing: true,
	}
	const rounds = 10
	for round := range rounds {
		for _, row := range rows[round*len(rows)/rounds : (round+1)*len(rows)/rounds] {
			l.study(vary(row, random))
		}
		// The last rounds let the votes that remain make up for those that went.
		if l.growing = round < rounds-3; l.growing {
			l.prune(3 * maxVotes)
		} else {
			l.prune(maxVotes)
		}
		log.Printf("round %d of %d: loss %.3f a piece", round+1, rounds, l.loss/float64(l.steps))
		l.loss, l.steps = 0, 0
	}
	return l.table()
}

func (l *learner) study(e example) {
	state := predict.Start(e.request, e.similar...)
	for rest := e.command + predict.End; rest != ""; {
		piece := predict.FirstPiece(rest)
		l.look(&state)
		l.correct(piece)
		state, rest = state.Then(piece), rest[len(piece):]
	}
}

// look sets the scores of the voted pieces and then of the copies.
func (l *learner) look(state *predict.State) {
	for _, piece := range l.voted {
		l.places[piece] = 0
	}
	l.voted, l.lists, l.scores = l.voted[:0], l.lists[:0], l.scores[:0]
	l.keys = state.Contexts(l.keys[:0])
	for _, key := range l.keys {
		l.lists = append(l.lists, l.votes[key])
	}
	for _, list := range l.lists {
		for _, v := range list {
			if l.places[v.piece] == 0 {
				l.voted, l.scores = append(l.voted, v.piece), append(l.scores, 0)
				l.places[v.piece] = len(l.voted)
			}
			l.scores[l.places[v.piece]-1] += float64(v.value)
		}
	}
	l.copies = state.Copies(l.copies[:0])
	for i := range l.copies {
		var score float32
		for _, feature := range &l.copies[i].Features {
			score += l.weights[feature].value
		}
		l.scores = append(l.scores, float64(score))
	}
}

// compare turns the scores into gradients that favour every candidate that is
// the right piece, and returns the chance that those had.
func (l *learner) compare(piece string) (gradients []float64, chance float64) {
	var right []int
	if index, known := l.indexes[piece]; known && l.places[index] > 0 {
		right = append(right, l.places[index]-1)
	}
	for i := range l.copies {
		if l.copies[i].Piece == piece {
			right = append(right, len(l.voted)+i)
		}
	}
	foreseen := right != nil
	if !foreseen {
		right = []int{len(l.voted)} // the first copy stands for the rest
	}
	shares := make([]float64, len(right))
	for i, place := range right {
		shares[i] = l.scores[place]
	}
	total, allShares := predict.Exponentiate(l.scores, 1), predict.Exponentiate(shares, 1)
	gradients = l.scores
	for i := range gradients {
		gradients[i] /= -total
	}
	for i, place := range right {
		chance -= gradients[place]
		gradients[place] += shares[i] / allShares
	}
	if !foreseen {
		return gradients, 0
	}
	return gradients, chance
}

func (l *learner) correct(piece string) {
	gradients, chance := l.compare(piece)
	l.loss, l.steps = l.loss-math.Log(max(chance, 1e-4)), l.steps+1
	if chance > 1-negligible {
		return
	}

	for _, list := range l.lists {
		for i := range list {
			if gradient := gradients[l.places[list[i].piece]-1]; math.Abs(gradient) > negligible {
				list[i].step(float32(gradient), voteRate)
			}
		}
	}
	for i, gradient := range gradients[len(l.voted):] {
		if math.Abs(gradient) > negligible {
			for _, feature := range &l.copies[i].Features {
				l.weights[feature].step(float32(gradient), copyRate)
			}
		}
	}
	if l.growing {
		l.admit(piece, chance)
	}
}

func (l *learner) table() predict.Table {
	weights := make([]float32, len(l.weights))
	for i, w := range l.weights {
		weights[i] = w.value
	}
	votes := map[predict.Key][]predict.Vote{}
	for key, list := range l.votes {
		for _, v := range list {
			votes[key] = append(votes[key], predict.Vote{Piece: v.piece, Weight: v.value})
		}
	}
	return predict.NewTable(weights, votes, l.pieces)
}

package main

import (
	"cmp"
	"slices"

	"saysh/model/local/draft/predict"
)

const (
	maxVotes  = 480_000 // sets the table's size
	maxPerKey = 48      // bounds the time of a prediction

	wholeSurprise    = 16 // is that of a piece that had no chance
	surpriseForVote  = 3 * wholeSurprise / 2
	surpriseForPiece = 4 * wholeSurprise
)

// admit gives a piece a vote in each context where it has surprised enough.
func (l *learner) admit(piece string, chance float64) {
	surprise := uint8(wholeSurprise * (1 - chance))
	if surprise <= 1 {
		return
	}
	pieceKey := predict.KeyOf(piece)
	enough := func(key predict.Key, needed uint8) bool {
		sum := &l.surprises[key.With(pieceKey)%predict.Key(len(l.surprises))]
		if *sum += surprise; *sum < needed {
			return false
		}
		*sum = 0
		return true
	}
	index, known := l.indexes[piece]
	if !known {
		if len(l.pieces) == predict.MaxPieces || !enough(0, surpriseForPiece) {
			return
		}
		index = uint16(len(l.pieces))
		l.indexes[piece], l.pieces = index, append(l.pieces, piece)
	}
	for i, key := range l.keys {
		list := l.lists[i]
		if len(list) < 2*maxPerKey && !slices.ContainsFunc(list, func(v vote) bool { return v.piece == index }) && enough(key, surpriseForVote) {
			l.votes[key] = append(list, vote{weight{voteRate, 1}, index})
		}
	}
}

// prune keeps about count votes, those of most worth.
func (l *learner) prune(count int) {
	var worths []float32
	for key, list := range l.votes {
		slices.SortStableFunc(list, func(a, b vote) int { return cmp.Compare(b.worth(), a.worth()) })
		l.votes[key] = list[:min(len(list), maxPerKey)]
		for _, v := range l.votes[key] {
			worths = append(worths, v.worth())
		}
	}
	if len(worths) <= count {
		return
	}
	slices.Sort(worths)
	least := worths[len(worths)-count]
	for key, list := range l.votes {
		if l.votes[key] = slices.DeleteFunc(list, func(v vote) bool { return v.worth() < least }); len(l.votes[key]) == 0 {
			delete(l.votes, key)
		}
	}
}

// worth estimates how much the loss would rise without the weight.
func (w weight) worth() float32 { return w.value * w.value * w.squares }

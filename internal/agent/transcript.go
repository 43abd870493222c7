package agent

import (
	"context"
	"errors"
	"sync"
)

// A transcript is the part of an agent that others watch and answer.
type transcript struct {
	mu       sync.Mutex
	cards    []Card
	shownDir string
	stop     context.CancelFunc // nil while idle
	revision int
	changed  chan struct{} // closed and replaced at each revision

	question int
	answer   chan bool // nil unless that question is open
}

// An Update brings a watcher from one revision to a later one.
type Update struct {
	Revision int    `json:"revision"`
	Busy     bool   `json:"busy"`
	Dir      string `json:"dir"`
	Cards    []Card `json:"cards"` // those that are new or changed
}

// Watch waits for a revision after the given one. Revision 0 is before everything.
func (t *transcript) Watch(ctx context.Context, revision int) (Update, error) {
	for {
		t.mu.Lock()
		update, changed := Update{t.revision, t.stop != nil, t.shownDir, []Card{}}, t.changed
		for _, card := range t.cards {
			if card.revision > revision {
				update.Cards = append(update.Cards, card)
			}
		}
		t.mu.Unlock()
		if update.Revision > revision {
			return update, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return Update{}, ctx.Err()
		}
	}
}

// Answer approves or rejects the step whose card has this Question. It is the
// only source of consent.
func (t *transcript) Answer(question int, approve bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.answer == nil || question != t.question {
		return errors.New("that step is no longer waiting")
	}
	t.answer <- approve
	t.answer = nil
	return nil
}

// ask waits for an Answer about a card.
func (t *transcript) ask(ctx context.Context, id int) (bool, error) {
	answer := make(chan bool, 1)
	t.edit(id, func(c *Card) {
		t.question++
		t.answer, c.Status, c.Question = answer, Waiting, t.question
	})
	defer t.edit(id, func(c *Card) { t.answer, c.Status, c.Question = nil, Running, 0 })
	select {
	case approved := <-answer:
		return approved, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// change makes a revision.
func (t *transcript) change(apply func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.revision++
	apply()
	close(t.changed)
	t.changed = make(chan struct{})
}

// add returns the card's ID, which is never 0.
func (t *transcript) add(card Card) int {
	t.change(func() {
		card.ID, card.revision = len(t.cards)+1, t.revision
		t.cards = append(t.cards, card)
	})
	return card.ID
}

// edit returns the card as apply left it. Watchers share its lists, so apply
// may replace them but not write into them.
func (t *transcript) edit(id int, apply func(*Card)) (edited Card) {
	t.change(func() {
		card := &t.cards[id-1]
		apply(card)
		card.revision = t.revision
		edited = *card
	})
	return edited
}

// Package draft guesses how an answer goes on, so that one pass of the model
// can verify several tokens. A wrong guess costs time and changes nothing.
//
// Package predict guesses in pieces of text, from a table that the learn
// command makes. This package turns its guesses into a tree of any model's
// tokens, and the replay command measures how many passes that saves.
package draft

import (
	_ "embed"

	"saysh/model/local/draft/predict"
)

//go:embed table.bin
var table string

// A Vocabulary is a model's tokenizer.
type Vocabulary interface {
	Tokenize(text string) ([]int32, error)
	Piece(token int32) string
}

// A Drafter drafts in the tokens of one model. It is not safe for concurrent use.
type Drafter struct {
	speller   speller
	predictor *predict.Predictor
}

// New returns a Drafter for a model's vocabulary.
func New(vocabulary Vocabulary) *Drafter {
	return &Drafter{speller{vocabulary, map[string][]int32{}}, predict.New(predict.Table(table))}
}

// A Guesser drafts answers to one request.
type Guesser struct {
	drafter *Drafter
	start   predict.State
}

// For returns the Guesser for a request. The answer is expected to resemble
// any similar commands: an earlier turn's, or one that it is an alternative to.
func (d *Drafter) For(request string, similar ...string) *Guesser {
	return &Guesser{d, predict.Start(request, similar...)}
}

// A Budget bounds a tree of drafts.
type Budget struct {
	Nodes     int     // at most this many
	MinChance float64 // and none that is less likely to be accepted
}

// A Node is one drafted token.
type Node struct {
	Token  int32
	Parent int // the index of the node that it follows, or Root
}

// Root is the Parent of a node that directly follows the answer so far.
const Root = -1

// Tree returns the likeliest continuations of an answer, parents before their
// children. Siblings differ, and the same arguments always give the same tree.
func (g *Guesser) Tree(answer string, budget Budget) []Node {
	if budget.Nodes <= 0 {
		return nil
	}
	t := tree{Drafter: g.drafter, budget: budget}
	t.plant(g.start, answer)
	t.grow()
	return t.likeliest()
}

// Package draft guesses how an answer goes on, so that one pass of the model
// can verify several tokens. A wrong guess costs time and changes nothing.
package draft

import (
	"slices"
	"strings"
)

// A Vocabulary is a model's tokenizer.
type Vocabulary interface {
	Tokenize(text string) ([]int32, error)
	Piece(token int32) string
}

// A Drafter drafts in the tokens of one model. It is not safe for concurrent use.
type Drafter struct{ vocabulary Vocabulary }

// New returns a Drafter for a model's vocabulary.
func New(vocabulary Vocabulary) *Drafter { return &Drafter{vocabulary} }

// A Guesser drafts answers to one request.
type Guesser struct {
	vocabulary Vocabulary
	sources    []string
}

// For returns the Guesser for a request. The answer is expected to resemble
// any similar commands: an earlier turn's, or one that it is an alternative to.
func (d *Drafter) For(request string, similar ...string) *Guesser {
	return &Guesser{d.vocabulary, append(slices.Clone(similar), request)}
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
	ending := answer[max(0, len(answer)-4):]
	for _, source := range g.sources {
		if _, rest, found := strings.Cut(source, ending); found && ending != "" {
			tokens, _ := g.vocabulary.Tokenize(rest)
			var chain []Node
			for i, token := range tokens[:min(len(tokens), budget.Nodes, 3)] {
				chain = append(chain, Node{token, i - 1})
			}
			return chain
		}
	}
	return nil
}

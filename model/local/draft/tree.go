package draft

import (
	"cmp"
	"slices"

	"saysh/model/local/draft/predict"
)

// certainty caps the chance of a piece, so that rounding cannot make a node
// likelier than its parent.
const certainty = 0.999

// negligible is a chance that no budget has a use for.
const negligible = 0.02

// A tree grows best first, a piece at a time. Pieces that start with the same
// tokens share nodes, whose chances add up.
type tree struct {
	*Drafter
	budget Budget
	nodes  []node
	tips   []tip
}

type node struct {
	Node
	chance float64
}

// A tip is a piece whose continuations have not been drafted yet.
type tip struct {
	before *predict.State
	piece  string
	node   int // of its last token
	chance float64
}

// plant starts the tree at the end of an answer, whose last piece may be unfinished.
func (t *tree) plant(state predict.State, answer string) {
	if answer == "" {
		t.branch(&state, Root, 1)
		return
	}
	last := predict.FirstPiece(answer)
	for len(last) < len(answer) {
		state, answer = state.Then(last), answer[len(last):]
		last = predict.FirstPiece(answer)
	}

	// A piece that nothing predicted is taken to be finished.
	const unforeseen, maxEndings = 2e-4, 6
	finished, total := unforeseen, unforeseen
	var longer []predict.Guess
	guesses := t.predictor.Next(&state, last, unforeseen/4)
	for _, guess := range guesses[:min(len(guesses), maxEndings)] {
		switch {
		case guess.Piece == last:
			finished += guess.Chance
		case guess.Chance >= total*t.budget.MinChance && t.rest(guess.Piece, last) != nil:
			longer = append(longer, guess)
		default:
			continue
		}
		total += guess.Chance
	}
	t.tips = append(t.tips, tip{&state, last, Root, finished / total})
	for _, guess := range longer {
		t.add(tip{&state, guess.Piece, Root, certainty * guess.Chance / total}, t.rest(guess.Piece, last))
	}
}

// rest returns the tokens that finish a piece, or nil if no token ends where written does.
func (t *tree) rest(piece, written string) []int32 {
	return t.speller.ending(t.speller.tokens(piece), piece[len(written):])
}

// grow continues the likeliest tip for as long as that could give a node within the budget.
func (t *tree) grow() {
	for range 2 * t.budget.Nodes {
		if len(t.tips) == 0 {
			return
		}
		best := slices.MaxFunc(t.tips, func(a, b tip) int { return cmp.Compare(a.chance, b.chance) })
		better := 0
		for _, n := range t.nodes {
			if n.chance >= best.chance {
				better++
			}
		}
		if best.chance < t.budget.MinChance || better >= t.budget.Nodes {
			return
		}
		t.tips = slices.DeleteFunc(t.tips, func(other tip) bool { return other == best })
		t.branch(new(best.before.Then(best.piece)), best.node, best.chance)
	}
}

// branch adds the pieces that may follow a node.
func (t *tree) branch(state *predict.State, parent int, chance float64) {
	least := max(t.budget.MinChance, negligible) / chance
	guesses := t.predictor.Next(state, "", least/4)
	for _, guess := range guesses {
		// Tokenizing is slow, so it waits until a first token could be likely enough.
		shared := 0.0
		for _, other := range guesses {
			if startAlike(guess.Piece, other.Piece) {
				shared += other.Chance
			}
		}
		if guess.Piece != predict.End && shared >= least {
			t.add(tip{state, guess.Piece, parent, certainty * chance * guess.Chance}, t.speller.tokens(guess.Piece))
		}
	}
}

// startAlike reports whether two pieces may well have the same first token, as
// numbers do whose space is a token of its own.
func startAlike(a, b string) bool {
	const tokenBytes = 4
	isNumber := func(piece string) bool { return piece >= " 0" && piece < " :" }
	n := min(len(a), len(b), tokenBytes)
	return isNumber(a) && isNumber(b) || a == b || n == tokenBytes && a[:n] == b[:n]
}

// add puts a piece's tokens below p.node, and leaves a tip at the last.
func (t *tree) add(p tip, tokens []int32) {
	if len(tokens) == 0 {
		return
	}
	for _, token := range tokens {
		next := Node{token, p.node}
		if p.node = slices.IndexFunc(t.nodes, func(n node) bool { return n.Node == next }); p.node < 0 {
			p.node, t.nodes = len(t.nodes), append(t.nodes, node{Node: next})
		}
		t.nodes[p.node].chance += p.chance
	}
	t.tips = append(t.tips, p)
}

// likeliest returns the nodes that fit the budget. No node is likelier than its
// parent or was added before it, so a stable sort keeps parents first.
func (t *tree) likeliest() []Node {
	var order []int
	for i, n := range t.nodes {
		if n.chance >= t.budget.MinChance {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.nodes[b].chance, t.nodes[a].chance) })
	nodes := make([]Node, min(len(order), t.budget.Nodes))
	for i := range nodes {
		if nodes[i] = t.nodes[order[i]].Node; nodes[i].Parent != Root {
			nodes[i].Parent = slices.Index(order, nodes[i].Parent)
		}
	}
	return nodes
}

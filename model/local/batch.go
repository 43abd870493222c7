package local

import (
	"saysh/llama"
	"saysh/model/local/draft"
)

// firstDraftSequence is above the sequences of the branches.
const firstDraftSequence = mainSequence + 1 + sideBySide

// A batch is the input of one pass: for each branch, the tokens that are not
// yet evaluated and then a tree of drafts. Each leaf of a tree borrows a
// sequence, so that a draft attends to its ancestors and to no other draft.
type batch struct {
	context *llama.Context
	inputs  []llama.Input
	unused  llama.Sequence
}

// A tree locates a branch's drafts in a batch. They come right after root,
// which is the index of the branch's last token.
type tree struct {
	root  int
	nodes []draft.Node
}

func newBatch(context *llama.Context) *batch {
	return &batch{context: context, unused: firstDraftSequence}
}

func (b *batch) add(branch *branch, nodes []draft.Node) tree {
	all := branch.sequence.Set()
	leavesBelow := make([]llama.SequenceSet, len(nodes))
	for i := len(nodes) - 1; i >= 0; i-- {
		if leavesBelow[i] == 0 {
			b.context.Share(branch.sequence, b.unused, 0, branch.evaluated)
			leavesBelow[i] = b.unused.Set()
			b.unused++
		}
		if parent := nodes[i].Parent; parent != draft.Root {
			leavesBelow[parent] |= leavesBelow[i]
		}
		all |= leavesBelow[i]
	}

	b.inputs = append(b.inputs, inputs(branch.tokens, branch.evaluated, all)...)
	t := tree{root: len(b.inputs) - 1, nodes: nodes}
	b.inputs[t.root].Scored = true
	for i, node := range nodes {
		position := b.inputs[t.index(node.Parent)].Position + 1
		b.inputs = append(b.inputs, llama.Input{Token: node.Token, Position: position, Sequences: leavesBelow[i], Scored: true})
	}
	return t
}

// accept adds the drafts that lead to an input to the branch's own sequence.
func (b *batch) accept(branch *branch, t tree, input int) {
	last := b.inputs[input]
	b.context.Share(last.Sequences.First(), branch.sequence, b.inputs[t.root].Position+1, last.Position+1)
	branch.evaluated = last.Position + 1
}

// dropDrafts frees the borrowed sequences, and with them every rejected draft.
func (b *batch) dropDrafts() {
	for sequence := firstDraftSequence; sequence < b.unused; sequence++ {
		b.context.Truncate(sequence, 0)
	}
}

// index returns the batch index of a node, or of draft.Root.
func (t tree) index(node int) int { return t.root + 1 + node }

// child returns the batch index of the draft that follows input with token.
func (t tree) child(input int, token llama.Token) (int, bool) {
	for i, node := range t.nodes {
		if t.index(node.Parent) == input && node.Token == token {
			return t.index(i), true
		}
	}
	return 0, false
}

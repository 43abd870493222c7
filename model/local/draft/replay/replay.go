package main

import (
	"slices"
	"syscall"
	"time"

	"saysh/llama"
	"saysh/model/local/draft"
)

// markupTokens follow the request in a chat prompt.
const markupTokens = 5

type exchange struct {
	request        string
	prompt, answer []llama.Token
}

// A tally sums over all exchanges.
type tally struct {
	batches  []int // the size of each pass
	verified int   // drafted tokens, right or wrong
	drafting time.Duration
}

func (t tally) milliseconds(c cost) (sum float64) {
	for _, tokens := range t.batches {
		sum += c.of(tokens)
	}
	return sum
}

func replay(vocabulary *llama.Vocabulary, exchanges []exchange, budget draft.Budget) (t tally) {
	start, drafter := processorTime(), draft.New(vocabulary)
	for _, e := range exchanges {
		guesser := drafter.For(e.request)
		text, pending := "", len(e.prompt)+markupTokens
		// The token that ends an answer takes a pass like any other.
		for done := 0; done <= len(e.answer); pending = 1 {
			nodes := guesser.Tree(text, budget)
			t.batches, t.verified = append(t.batches, pending+len(nodes)), t.verified+len(nodes)
			next := done + accepted(nodes, e.answer[done:]) + 1
			for _, token := range e.answer[done:min(next, len(e.answer))] {
				text += vocabulary.Piece(token)
			}
			done = next
		}
	}
	t.drafting = processorTime() - start
	return t
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// accepted returns how many of the first tokens are a path in the tree.
func accepted(nodes []draft.Node, tokens []llama.Token) int {
	at := draft.Root
	for i, token := range tokens {
		if at = slices.Index(nodes, draft.Node{Token: token, Parent: at}); at < 0 {
			return i
		}
	}
	return len(tokens)
}

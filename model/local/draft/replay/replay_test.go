package main

import (
	"testing"

	"saysh/llama"
	"saysh/model/local/draft"
)

func TestAcceptsOnlyAPathFromTheRoot(t *testing.T) {
	nodes := []draft.Node{{Token: 1, Parent: draft.Root}, {Token: 2, Parent: draft.Root}, {Token: 3, Parent: 1}}
	for _, c := range []struct {
		tokens []llama.Token
		want   int
	}{{nil, 0}, {[]llama.Token{3}, 0}, {[]llama.Token{1, 3}, 1}, {[]llama.Token{2, 3}, 2}, {[]llama.Token{2, 3, 1}, 2}} {
		if got := accepted(nodes, c.tokens); got != c.want {
			t.Errorf("accepted %d of %v, want %d", got, c.tokens, c.want)
		}
	}
}

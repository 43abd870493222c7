package local

import (
	"strings"
	"testing"

	"saysh/model"
)

func TestAlternativesKeepWhatTheRequestSpellsOut(t *testing.T) {
	m := openTiny(t)
	for request, kept := range map[string]string{"who is listening on port 8080": "8080", "find files bigger than 100MB": "100"} {
		for _, reply := range translate(t, m, model.Query{Request: request, Count: 3}).Replies {
			if !strings.Contains(reply.Text, kept) || strings.Contains(reply.Text, " - ") {
				t.Errorf("%s: %q", request, reply.Text)
			}
		}
	}
}

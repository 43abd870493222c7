package remote

import "strings"

// hidden stands where a server echoed a secret.
const hidden = "[hidden]"

const (
	// shortestSecret is the length below which hiding would only garble an error.
	shortestSecret = 4
	// shortestRealKey is longer than the stand-ins that open servers are given,
	// such as "ollama", which a reply has every right to hold.
	shortestRealKey = 12
)

// A redactor hides a key in a reply that arrives in pieces.
type redactor struct{ key, held string }

// next returns the text so far, less an end that may be the start of the key.
func (r *redactor) next(text string) string {
	if len(r.key) < shortestRealKey {
		return text
	}
	text = strings.ReplaceAll(r.held+text, r.key, hidden)
	safe := max(len(text)-len(r.key), 0)
	for !strings.HasPrefix(r.key, text[safe:]) {
		safe++
	}
	r.held = text[safe:]
	return text[:safe]
}

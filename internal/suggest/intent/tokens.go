package intent

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a word of the request, or a quoted stretch of it.
type token struct {
	start, end int
	quoted     bool
}

// tokenize splits a request at white space, except inside quotes. An
// apostrophe within a word neither opens nor closes any.
func tokenize(text string) (tokens []token) {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(r) {
			at += size
			continue
		}
		t := token{start: at, end: len(text)}
		if end := closingQuote(text, at+size, r); end > 0 {
			t.end, t.quoted = end, true
		} else if length := strings.IndexFunc(text[at:], unicode.IsSpace); length > 0 {
			t.end = at + length
		}
		tokens, at = append(tokens, t), t.end
	}
	return tokens
}

func closingQuote(text string, from int, opening rune) (end int) {
	closing, ok := map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': "”", '‘': "’", '「': "」"}[opening]
	for ok {
		length := strings.Index(text[from:], closing)
		if length < 0 {
			break
		}
		if from += length + len(closing); from == len(text) || !isAlphanumeric(text[from]) {
			return from
		}
	}
	return 0
}

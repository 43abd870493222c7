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
		if quotation := Quotation(text[at:]); quotation != "" {
			t.end, t.quoted = at+len(quotation), true
		} else if length := strings.IndexFunc(text[at:], unicode.IsSpace); length > 0 {
			t.end = at + length
		}
		tokens, at = append(tokens, t), t.end
	}
	return tokens
}

// Quotation returns the quoted stretch that text starts with, marks included, or "".
func Quotation(text string) string {
	opening, from := utf8.DecodeRuneInString(text)
	closing, ok := map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': "”", '‘': "’", '「': "」"}[opening]
	for ok {
		length := strings.Index(text[from:], closing)
		if length < 0 {
			break
		}
		if from += length + len(closing); from == len(text) || !isAlphanumeric(text[from]) {
			return text[:from]
		}
	}
	return ""
}

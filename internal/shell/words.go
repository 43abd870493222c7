// Package shell parses a bash command line, finds its words, and puts text into
// one so that the shell passes it on unchanged.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Word is any word of a line: an argument, a redirection's target or a loop's item.
type Word struct {
	// Text is the word without its quotes. Expansions keep their source text.
	Text string
	// Expands says that it holds a variable or a substitution.
	Expands bool
	Span
}

// Words returns the words of a line in order, or none if it does not parse.
func Words(line string) (words []Word) {
	file, err := Parse(line)
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if word, ok := node.(*syntax.Word); ok && len(word.Parts) > 0 {
			w := Word{Span: SpanOf(word)}
			if w.End <= len(line) && w.Start < w.End {
				w.read(line, word.Parts, "")
				words = append(words, w)
			}
		}
	}
	return words
}

// read adds parts to the word. A backslash escapes the characters in escapable, or any if that is "".
func (w *Word) read(line string, parts []syntax.WordPart, escapable string) {
	for _, part := range parts {
		source := Source(line, part)
		switch part := part.(type) {
		case *syntax.Lit:
			for at := 0; at < len(source); at++ {
				if source[at] == '\\' && at+1 < len(source) && (escapable == "" || strings.Contains(escapable, source[at+1:at+2])) {
					at++
				}
				w.Text += source[at : at+1]
			}
		case *syntax.SglQuoted:
			w.Text += strings.TrimSuffix(source[strings.Index(source, "'")+1:], "'")
		case *syntax.DblQuoted:
			w.read(line, part.Parts, specialInDoubleQuotes)
		default:
			w.Text, w.Expands = w.Text+source, true
		}
	}
}

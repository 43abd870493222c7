package shell

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Parse parses bash as bash does, where the library alone would not: the source
// need not be UTF-8, a carriage return is no part of a newline, and a backslash
// does not continue a comment.
func Parse(source string) (*syntax.File, error) {
	const standIn = "\x1a" // one byte, so that offsets hold
	var valid strings.Builder
	for at, r := range source {
		if _, size := utf8.DecodeRuneInString(source[at:]); r == '\r' || r == utf8.RuneError && size == 1 {
			valid.WriteString(standIn)
		} else {
			valid.WriteRune(r)
		}
	}
	file, err := parseEndingComments(valid.String())
	if err != nil || valid.String() == source {
		return file, err
	}
	restore := func(value *string, end int) {
		if start := end - len(*value); start >= 0 && end <= len(source) && valid.String()[start:end] == *value {
			*value = source[start:end]
		} else if strings.Contains(*value, standIn) {
			err = errors.New("invalid UTF-8 encoding")
		}
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Lit:
			restore(&node.Value, int(node.End().Offset()))
		case *syntax.SglQuoted:
			restore(&node.Value, int(node.Right.Offset()))
		}
	}
	return file, err
}

// parseEndingComments blanks the backslash that ends a comment, after which the
// library would join the next line to the command before.
func parseEndingComments(source string) (*syntax.File, error) {
	if !strings.Contains(source, "\\\n") {
		return syntax.NewParser().Parse(strings.NewReader(source), "")
	}
	text := []byte(source)
	for range 2 {
		file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(bytes.NewReader(text), "")
		if err != nil {
			return nil, err
		}
		blanked := false
		for node := range syntax.Preorder(file) {
			if comment, ok := node.(*syntax.Comment); ok && strings.HasSuffix(comment.Text, "\\\n") {
				at := int(comment.Hash.Offset())
				text[at+max(bytes.Index(text[at:], []byte("\\\n")), 0)], blanked = ' ', true
			}
		}
		if !blanked {
			return syntax.NewParser().Parse(bytes.NewReader(text), "")
		}
	}
	return nil, errors.New("a comment ends in a backslash")
}

package safety

import (
	"errors"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Parse parses bash. Unlike the library's input it need not be UTF-8, as the names of files need not.
func Parse(source string) (*syntax.File, error) {
	const standIn = "\x1a" // one byte, so that offsets hold
	var valid strings.Builder
	for at, r := range source {
		if _, size := utf8.DecodeRuneInString(source[at:]); r == utf8.RuneError && size == 1 {
			valid.WriteString(standIn)
		} else {
			valid.WriteRune(r)
		}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(valid.String()), "")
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

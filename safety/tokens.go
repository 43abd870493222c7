package safety

import (
	"strings"

	"saysh/internal/is"
)

// A token is a piece of a one-line program in awk, Perl, Python, Ruby, JavaScript or PHP.
type token struct {
	kind tokenKind
	text string // without quotes
}

type tokenKind int

const (
	symbolToken tokenKind = iota
	wordToken
	variableToken // a word after $, or a number
	stringToken
	regexpToken
	shellToken // between backquotes
)

type tokens []token

// at returns token i, or an empty one past either end.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (t token) is(symbols string) bool { return t.kind == symbolToken && is.OneOf(t.text, symbols) }

// tokenize cuts code into tokens, and reports whether every quote was closed.
func tokenize(code, language string) (ts tokens, ok bool) {
	isWord := func(r rune) bool {
		return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r > 127
	}
	quoted := func(kind tokenKind, delimiter byte) bool {
		rest, ok := skipDelimited(code, delimiter, kind == regexpToken && language != "perl")
		if ok {
			ts, code = append(ts, token{kind, code[:len(code)-len(rest)-1]}), rest
		}
		return ok
	}
	for ok = true; ok; {
		code = strings.TrimLeft(code, " \t")
		if code == "" {
			break
		}
		previous, c := ts.at(len(ts)-1), code[0]
		word := code[:len(code)-len(strings.TrimLeftFunc(code, isWord))]
		code = code[max(len(word), 1):]
		sigil := previous.is("$") || language == "perl" && previous.is("@ % #")
		switch {
		case word != "" && (sigil || c >= '0' && c <= '9'), previous.is("$") && strings.IndexByte("/\"'`", c) >= 0:
			ts = append(ts, token{variableToken, word})
		case language == "perl" && is.OneOf(word, "s tr y m") && code != "" && strings.IndexByte("/|#!,:@", code[0]) >= 0:
			delimiter := code[0]
			code = code[1:]
			ok = quoted(regexpToken, delimiter) && (word == "m" || quoted(stringToken, delimiter))
		case word != "":
			ts = append(ts, token{wordToken, word})
		case c == '"', c == '\'':
			ok = quoted(stringToken, c)
		case c == '`':
			ok = quoted(shellToken, c)
		case c == '/' && language != "python" && language != "php" && expectsOperand(previous):
			ok = quoted(regexpToken, c)
		case c == '#' && (language == "awk" || language == "python"):
			_, code, _ = strings.Cut(code, "\n")
			ts = append(ts, token{symbolToken, ";"})
		case c == '\n':
			ts = append(ts, token{symbolToken, "newline"})
		case strings.IndexByte("|>+-", c) >= 0 && code != "" && code[0] == c:
			ts, code = append(ts, token{symbolToken, string([]byte{c, c})}), code[1:]
		default:
			ts = append(ts, token{symbolToken, string(c)})
		}
	}
	return ts, ok
}

// expectsOperand reports whether a slash after t starts a regexp rather than a division.
func expectsOperand(t token) bool {
	if t.kind == wordToken {
		return is.OneOf(t.text, "if unless while until and or not print say split grep return puts")
	}
	return t.kind == symbolToken && !t.is(") ] ++ -- .")
}

// argument returns the first argument of the function at i, as far as it is a plain string.
func (ts tokens) argument(i int) value {
	i++
	if ts.at(i).is("(") {
		i++
	}
	if ts.at(i).kind != stringToken {
		return unknownValue("")
	}
	text := unescapeQuoted(ts.at(i).text)
	if next := ts.at(i + 1); next.text != "" && !next.is(") , ; } newline") {
		text += hole
	}
	return literal(text)
}

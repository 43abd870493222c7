package shell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

const specialInDoubleQuotes = "$`\"\\"

// IsPlain reports whether text means itself to the shell without quotes.
func IsPlain(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-./:@%+=,", r)
	})
}

// Quote returns text as one word. A leading ~/ still means the home folder.
// Unlike syntax.Quote, it keeps every byte as it is.
func Quote(text string) string {
	if rest, ok := strings.CutPrefix(text, "~/"); text == "~" || ok && rest == "" {
		return text
	} else if ok {
		return "~/" + quote(rest)
	}
	return quote(text)
}

func quote(text string) string {
	switch {
	case IsPlain(text):
		return text
	case strings.Contains(text, "'") && !strings.ContainsAny(text, specialInDoubleQuotes+"!"):
		return `"` + text + `"`
	}
	return SingleQuote(text)
}

// SingleQuote returns text in single quotes, whether or not it needs them.
func SingleQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// QuoteName returns a file name as one word that can be copied from a screen:
// it spells out what is not printable.
func QuoteName(name string) string {
	word, _ := syntax.Quote(name, syntax.LangBash) // fails only for a NUL, which no name has
	return word
}

// Replace puts text in the place of a span, quoted as that place needs.
func Replace(line string, span Span, text string) string {
	before, after := line[:span.Start], line[span.End:]
	open := OpenQuote(before)
	if open == "" {
		// One pair of quotes around the whole word reads better than one around a part.
		start, end := strings.TrimRightFunc(before, isPlainRune), strings.TrimLeftFunc(after, isPlainRune)
		text, after = text+after[:len(after)-len(end)], end
		if lead := before[len(start):]; strings.HasSuffix(start, " ") && !strings.Contains(lead, "=") {
			text, before = lead+text, start
		}
		if before == "" || strings.ContainsAny(before[len(before)-1:], " =<>") {
			return before + Quote(text) + after
		}
		return before + quote(text) + after
	}
	switch {
	case strings.HasSuffix(before, open) && strings.HasPrefix(after, open) && OpenQuote(before[:len(before)-1]) == "" &&
		!IsPlain(text) && !strings.HasSuffix(before, "$'"):
		return before[:len(before)-1] + Quote(text) + after[1:]
	case open == "'":
		return before + strings.ReplaceAll(text, "'", `'\''`) + after
	case strings.ContainsAny(text, specialInDoubleQuotes+"!"):
		return before + `"` + quote(text) + `"` + after
	}
	return before + text + after
}

func isPlainRune(r rune) bool { return r < utf8.RuneSelf && IsPlain(string(r)) }

// ReplaceAll is Replace for each place where old stands.
func ReplaceAll(line, old, text string) string {
	for end := len(line); ; {
		at := strings.LastIndex(line[:end], old)
		if at < 0 {
			return line
		}
		// What comes before is replaced next, so it must stay where it is.
		if strings.Contains(line[strings.LastIndex(line[:at], " ")+1:at], old) && OpenQuote(line[:at]) == "" {
			line, end = line[:at]+quote(text)+line[at+len(old):], at
			continue
		}
		replaced := Replace(line, Span{Start: at, End: at + len(old)}, text)
		for end = 0; end < at && end < len(replaced) && replaced[end] == line[end]; {
			end++
		}
		line = replaced
	}
}

// OpenQuote returns the quote that is still open at the end of a line's start,
// or "". It is for places where a parser cannot go, such as inside <name>.
func OpenQuote(start string) string {
	open := []byte{0}
	for at := 0; at < len(start); at++ {
		switch c, top := start[at], open[len(open)-1]; {
		case top == '\'' && c != '\'':
		case c == '\\':
			at++
		case c == top && c != 0:
			open = open[:len(open)-1]
		case c == '"', c == '`', c == '\'' && top != '"':
			open = append(open, c)
		case c == '(' && (top != '"' || start[at-1] == '$'):
			open = append(open, ')')
		}
	}
	return strings.Trim(string(open[len(open)-1:]), "\x00)`")
}

// AsUTF8 returns the same command with each byte that is not UTF-8 spelt as
// $'\xff', so that it survives JSON, or being copied from a screen.
func AsUTF8(line string) string {
	var text strings.Builder
	for at, r := range line {
		if _, size := utf8.DecodeRuneInString(line[at:]); r != utf8.RuneError || size > 1 {
			text.WriteRune(r)
			continue
		}
		open := OpenQuote(line[:at])
		before := text.String() + open
		if open != "" && strings.HasSuffix(line[:at], open) && OpenQuote(line[:at-1]) == "" {
			before = strings.TrimSuffix(text.String(), open) // it has only just been opened
		}
		text.Reset()
		fmt.Fprintf(&text, `%s$'\x%02x'%s`, before, line[at], open)
	}
	return text.String()
}

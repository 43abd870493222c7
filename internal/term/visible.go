package term

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible returns text with everything that could move the cursor, reorder
// the line or hide in it spelt as an escape. Newlines and tabs are kept.
func Visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case !hidden(r, size):
			out.WriteString(text[:size])
		case size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		text = text[size:]
	}
	return out.String()
}

// VisibleLine is Visible for text that must stay on one line, such as a name.
func VisibleLine(text string) string {
	return strings.ReplaceAll(Visible(text), "\n", `\n`)
}

func hidden(r rune, size int) bool {
	switch r {
	case '\n', '\t':
		return false
	case utf8.RuneError:
		return size == 1
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

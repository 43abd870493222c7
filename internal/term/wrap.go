package term

import (
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// Width returns the number of columns that w has, or 0 if it is no terminal or does not say.
func Width(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return width
}

// Columns returns the number of columns that plain text takes up.
func Columns(text string) int { return runewidth.StringWidth(text) }

// Wrap breaks plain text between words, so that it fits w when it starts in
// column indent. Each line but the first is indented by as much.
func Wrap(w io.Writer, indent int, text string) string {
	room := Width(w) - indent
	if room <= 0 {
		return text
	}
	var out strings.Builder
	used := 0
	for word := range strings.SplitSeq(text, " ") {
		switch {
		case used == 0:
		case used+1+Columns(word) > room:
			out.WriteString("\n" + strings.Repeat(" ", indent))
			used = 0
		default:
			out.WriteByte(' ')
			used++
		}
		out.WriteString(word)
		used += Columns(word)
	}
	return out.String()
}

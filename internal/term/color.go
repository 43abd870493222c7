package term

import (
	"io"
	"os"
	"slices"
)

// A Color is the parameter of an ANSI style sequence; empty means plain.
type Color string

// The colours that messages use.
const (
	Red    Color = "1;31"
	Green  Color = "32"
	Yellow Color = "33"
	Bold   Color = "1"
	Dim    Color = "2"
)

// ColorNames lists the names that ColorNamed knows, ANSI's eight first.
var ColorNames = []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "none"}

// ColorNamed returns the colour with a name from ColorNames, or plain.
func ColorNamed(name string) Color {
	if i := slices.Index(ColorNames[:8], name); i >= 0 {
		return Color([]byte{'3', '0' + byte(i)})
	}
	return ""
}

// Paint returns text made visible, and in colour if w shows colour.
func Paint(w io.Writer, color Color, text string) string {
	text = Visible(text)
	if color == "" || !IsTerminal(w) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

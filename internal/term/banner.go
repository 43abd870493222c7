package term

import (
	"fmt"
	"io"
	"strings"
)

// Danger writes the line that stands above a dangerous command.
func Danger(w io.Writer, reasons []string) { banner(w, Red, "!! DANGER", reasons) }

// Caution writes the line that stands above a command of high risk.
func Caution(w io.Writer, reasons []string) { banner(w, Yellow, "! CAUTION", reasons) }

func banner(w io.Writer, color Color, label string, reasons []string) {
	fmt.Fprintf(w, "  %s  %s\n", Paint(w, color, label), Wrap(w, len(label)+4, VisibleLine(strings.Join(reasons, "; "))))
}

// Doubts writes a line for each reason to think that a command will not do.
func Doubts(w io.Writer, doubts []string) {
	for _, doubt := range doubts {
		fmt.Fprintf(w, "  %s %s\n", Paint(w, Yellow, "?"), Wrap(w, 4, VisibleLine(doubt)))
	}
}

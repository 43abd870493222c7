// Package term owns the standard streams, colour, and questions to the user.
package term

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// Streams are the process's standard streams. Out carries the result and
// nothing else; everything meant for a person goes to Err.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// System returns the real streams.
func System() Streams { return Streams{os.Stdin, os.Stdout, os.Stderr} }

// Notef writes one message for a person, made visible, and a newline.
func (s Streams) Notef(format string, args ...any) {
	fmt.Fprintln(s.Err, Visible(fmt.Sprintf(format, args...)))
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}

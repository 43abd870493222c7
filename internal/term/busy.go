package term

import (
	"io"
	"sync"

	"github.com/peterh/liner"
)

// Busy shows a word on a terminal's current line until done is first called.
func Busy(w io.Writer, word string) (done func()) {
	if !IsTerminal(w) || !liner.TerminalSupported() {
		return func() {}
	}
	io.WriteString(w, Paint(w, Dim, word+" "))
	return sync.OnceFunc(func() { io.WriteString(w, "\r\x1b[K") })
}

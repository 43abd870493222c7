package ask

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxInput is where input is taken to be endless.
	MaxInput = 1 << 30
	// endSize is how much of each end is kept, which is more than any context takes.
	endSize = 256 << 10
)

// An Input is the start and the end of a text, and the measure of all of it.
type Input struct {
	head, tail  string // the tail follows the head, after a gap if size says so
	size, lines int
}

// ReadInput reads a text to its end, in constant memory. Binary data, and more
// than MaxInput bytes, give an InputError.
func ReadInput(ctx context.Context, r io.Reader) (Input, error) {
	var kept ends
	done := make(chan error, 1)
	go func() { // a read from a pipe cannot be interrupted
		_, err := io.Copy(&kept, transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return Input{}, ctx.Err()
	case err := <-done:
		if err == nil && isBinary(kept.head) {
			err = errBinary()
		}
		return kept.input(), err
	}
}

// Ends returns what was kept of the text, which is all of a short one.
func (in Input) Ends() string { return in.head + in.tail }

func errBinary() error {
	return InputError{errors.New("the input is binary data, not text\npipe it through a program that makes text of it, such as strings, zcat or pdftotext")}
}

// isBinary goes by the start, and lets pass the odd byte of an old encoding.
func isBinary(data []byte) bool {
	sample, odd := string(data[:min(len(data), 8<<10)]), 0
	for _, r := range sample {
		if r == utf8.RuneError || r < '\a' || r > '\r' && r < ' ' && r != '\x1b' {
			odd++
		}
	}
	return strings.Contains(sample, "\x00") || odd > len(sample)/4
}

// ends is a writer that keeps only the two ends.
type ends struct {
	head, tail     []byte
	size, newlines int
}

func (e *ends) Write(data []byte) (int, error) {
	e.size += len(data)
	e.newlines += bytes.Count(data, []byte("\n"))
	if e.size > MaxInput {
		return 0, InputError{fmt.Errorf("the input is larger than the limit of %d GiB\ncut it down first, as with head, tail or grep", MaxInput>>30)}
	}
	if len(e.head) < endSize {
		if e.head = append(e.head, data...); len(e.head) >= endSize && isBinary(e.head) {
			return 0, errBinary()
		}
	} else if e.tail = append(e.tail, data...); len(e.tail) > 2*endSize {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-endSize:]...)
	}
	return len(data), nil
}

func (e *ends) input() Input {
	in := Input{string(e.head), string(e.tail), e.size, e.newlines}
	if whole := in.head + in.tail; whole != "" && !strings.HasSuffix(whole, "\n") {
		in.lines++
	}
	return in
}

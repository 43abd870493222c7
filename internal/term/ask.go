package term

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// ErrNoTerminal means that there is nobody to ask.
var ErrNoTerminal = errors.New("no terminal to ask on")

// Ask puts a question on the controlling terminal and returns the line typed,
// trimmed. Keys typed before the question are dropped, and stdin is never
// read, so a pipe cannot answer. Ctrl+D gives io.EOF.
func Ask(ctx context.Context, question string) (string, error) {
	tty, err := Open()
	if err != nil {
		return "", err
	}
	defer tty.Close()
	defer context.AfterFunc(ctx, func() {
		io.WriteString(tty, "\n") // after the ^C
		tty.Close()
	})()
	if err := dropTypedAhead(tty); err != nil {
		return "", ErrNoTerminal
	}
	io.WriteString(tty, question+" ")

	line := make([]byte, 4096) // a terminal hands over at most one line, of at most this size
	n, err := tty.Read(line)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		io.WriteString(tty, "\n")
	}
	return strings.TrimSpace(string(line[:n])), err
}

// Confirm asks a yes-or-no question. Enter alone gives byDefault; anything
// else that is not a yes, Ctrl+D included, is a no.
func Confirm(ctx context.Context, question string, byDefault bool) (bool, error) {
	choices := " [y/N]"
	if byDefault {
		choices = " [Y/n]"
	}
	answer, err := Ask(ctx, question+choices)
	switch {
	case errors.Is(err, io.EOF):
		return false, nil
	case err != nil:
		return false, err
	case answer == "":
		return byDefault, nil
	}
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), nil
}

// DropTypedAhead discards the keys that wait at the controlling terminal.
func DropTypedAhead() { withDescriptor(func(fd int) { _ = flushInput(fd) }) }

// dropTypedAhead avoids tty.Fd, after which Close could not interrupt a read.
func dropTypedAhead(tty *os.File) error {
	raw, err := tty.SyscallConn()
	if err != nil {
		return err
	}
	var flushErr error
	err = raw.Control(func(fd uintptr) { flushErr = flushInput(int(fd)) })
	return errors.Join(err, flushErr)
}

// Choose asks for a number from 1 to count until it gets one, and returns it
// as an index. Enter alone, "q" or Ctrl+D chooses nothing.
func Choose(ctx context.Context, question string, count int) (index int, chosen bool, err error) {
	for {
		answer, err := Ask(ctx, fmt.Sprintf("%s [1-%d]", question, count))
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, false, err
		}
		if answer == "" || strings.EqualFold(answer, "q") {
			return 0, false, nil
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= count {
			return n - 1, true, nil
		}
	}
}

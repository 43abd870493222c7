package term

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/peterh/liner"
	"golang.org/x/sys/unix"
)

// ErrNotEditable means that the text or the terminal does not suit the line editor.
var ErrNotEditable = errors.New("cannot edit this command on one line of this terminal")

// Edit puts text on an editable line of the controlling terminal and returns
// the line as it is when Enter is pressed. Keys typed before are dropped.
// Ctrl+C gives context.Canceled, and Ctrl+D on an empty line io.EOF.
func Edit(ctx context.Context, prompt, text string) (string, error) {
	tty, err := Open()
	if err != nil {
		return "", err
	}
	defer tty.Close()
	// On a terminal that it cannot drive, the editor would drop the text.
	if !editable(tty, prompt) || VisibleLine(text) != text {
		return "", ErrNotEditable
	}
	// The editor knows only stdin and stdout, and either may be a pipe.
	for _, fd := range []int{unix.Stdin, unix.Stdout} {
		restore, err := redirect(fd, tty)
		if err != nil {
			return "", err
		}
		defer restore()
	}
	editor := newLiner()
	defer editor.Close()
	if err := dropTypedAhead(tty); err != nil {
		return "", ErrNoTerminal
	}
	return readLine(ctx, editor, prompt, text)
}

// AskText is Ask for an answer of several words: it has line editing where the terminal allows.
func AskText(ctx context.Context, question string) (string, error) {
	line, err := Edit(ctx, question+" ", "")
	if errors.Is(err, ErrNotEditable) {
		return Ask(ctx, question)
	}
	return line, err
}

func editable(tty *os.File, prompt string) bool {
	return liner.TerminalSupported() && Width(tty) >= Columns(prompt)+10
}

func newLiner() *liner.State {
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true) // all of a long command stays in sight
	return editor
}

func readLine(ctx context.Context, editor *liner.State, prompt, text string) (string, error) {
	type result struct {
		line string
		err  error
	}
	done := make(chan result, 1)
	go func() {
		line, err := editor.PromptWithSuggestion(prompt, text, -1)
		done <- result{line, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case r := <-done:
		switch {
		case errors.Is(r.err, liner.ErrPromptAborted):
			return "", context.Canceled
		case errors.Is(r.err, io.EOF):
			io.WriteString(os.Stdout, "\n")
		}
		return r.line, r.err
	}
}

func redirect(fd int, to *os.File) (restore func(), err error) {
	saved, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, os.NewSyscallError("dup", err)
	}
	restore = func() {
		_ = unix.Dup2(saved, fd) // both are open
		unix.Close(saved)
	}
	if err := unix.Dup2(int(to.Fd()), fd); err != nil {
		restore()
		return nil, os.NewSyscallError("dup2", err)
	}
	return restore, nil
}

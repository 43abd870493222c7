package term

import (
	"context"
	"os"
	"os/signal"

	"github.com/peterh/liner"
	"golang.org/x/sys/unix"
)

// An Editor reads a session's lines from stdin, with recall and completion.
// As in a shell, lines that were pasted or typed ahead wait their turn.
type Editor struct {
	complete Completer
	recall   []string
	state    *liner.State // nil until the next line is read
	editing  liner.ModeApplier
}

// A Completer returns what could stand in place of the last word of a line,
// and the text before that word.
type Completer func(line string) (before string, candidates []string)

// NewEditor needs stdin and stdout to be a terminal. It changes the terminal's
// modes only while it reads.
func NewEditor(complete Completer) *Editor { return &Editor{complete: complete} }

// Remember adds a line to those that Up and Ctrl+R recall, unless it could not be shown as it is.
func (e *Editor) Remember(line string) {
	if line != "" && VisibleLine(line) == line {
		e.recall = append(e.recall, line)
	}
}

// DropWaiting forgets what was pasted or typed ahead.
func (e *Editor) DropWaiting() {
	_ = flushInput(unix.Stdin) // if the terminal has gone, the next read says so
	if e.state != nil {
		e.state.Close() // and with it what it has read ahead
		e.state = nil
	}
}

// ReadLine returns the next line. Ctrl+C gives context.Canceled, and Ctrl+D on
// an empty line io.EOF. Once ctx has ended, the Editor is of no more use.
func (e *Editor) ReadLine(ctx context.Context, prompt string) (string, error) {
	if !editable(os.Stdout, prompt+" ") {
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		return Ask(ctx, prompt)
	}
	usual, err := liner.TerminalMode()
	if err != nil {
		return "", ErrNoTerminal
	}
	defer usual.ApplyMode()
	if e.state == nil {
		e.state = newLiner()
		e.state.SetTabCompletionStyle(liner.TabPrints)
		e.state.SetWordCompleter(e.completeAt)
		e.editing, err = liner.TerminalMode()
	} else {
		err = e.editing.ApplyMode()
	}
	if err != nil {
		return "", err
	}
	e.state.ClearHistory()
	for _, line := range e.recall {
		e.state.AppendHistory(line)
	}
	return readLine(ctx, e.state, prompt+" ", "")
}

func (e *Editor) completeAt(line string, cursor int) (before string, candidates []string, after string) {
	runes := []rune(line)
	before, candidates = e.complete(string(runes[:cursor]))
	return before, candidates, string(runes[cursor:])
}

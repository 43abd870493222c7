package term

import (
	"context"
	"os"
	"os/signal"

	"github.com/peterh/liner"
)

// An Editor reads a session's lines from stdin, with recall and completion.
// As in a shell, lines that were pasted or typed ahead wait their turn.
type Editor struct {
	state   *liner.State
	editing liner.ModeApplier
}

// A Completer returns what could stand in place of the last word of a line,
// and the text before that word.
type Completer func(line string) (before string, candidates []string)

// NewEditor needs stdin and stdout to be a terminal. It changes the terminal's
// modes only while it reads.
func NewEditor(complete Completer) (*Editor, error) {
	usual, err := liner.TerminalMode()
	if err != nil || !IsTerminal(os.Stdout) {
		return nil, ErrNoTerminal
	}
	defer usual.ApplyMode()
	state := newLiner()
	state.SetTabCompletionStyle(liner.TabPrints)
	state.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		runes := []rune(line)
		before, candidates := complete(string(runes[:cursor]))
		return before, candidates, string(runes[cursor:])
	})
	editing, err := liner.TerminalMode()
	return &Editor{state, editing}, err
}

// Remember adds a line to those that Up and Ctrl+R recall, unless it could not be shown as it is.
func (e *Editor) Remember(line string) {
	if line != "" && VisibleLine(line) == line {
		e.state.AppendHistory(line)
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
	if err := e.editing.ApplyMode(); err != nil {
		return "", err
	}
	return readLine(ctx, e.state, prompt+" ", "")
}

package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/shell"
)

// read shows the prompt and returns a line, or all the lines of a typed command.
func (s *Session) read(ctx context.Context) (string, error) {
	fmt.Fprintf(s.Out, "\n%s\n", s.whereabouts())
	prompt := ">"
	if s.Hybrid {
		prompt = "$"
	}
	text, err := s.editor.ReadLine(ctx, prompt)
	text = strings.TrimLeft(text, " \t")
	// Taken one by one, the lines of a pasted loop or condition would run out of their context.
	for err == nil && incomplete(s.commandIn(text)) {
		var more string
		if more, err = s.editor.ReadLine(ctx, "..."); errors.Is(err, io.EOF) {
			err = context.Canceled
		}
		text += "\n" + more
	}
	if err != nil {
		return "", err
	}
	if !strings.HasSuffix(text, `\ `) {
		text = strings.TrimSpace(text)
	}
	s.editor.Remember(text)
	return text, nil
}

// commandIn returns the part of a line that is shell syntax. Requests and questions are raw text.
func (s *Session) commandIn(line string) string {
	if s.Hybrid && !strings.HasPrefix(line, "?") && !strings.HasPrefix(line, "llm-exec ") {
		return line
	}
	if command, ok := strings.CutPrefix(line, "!"); ok {
		return command
	}
	return ""
}

// incomplete reports whether a shell would wait for another line.
func incomplete(command string) bool {
	_, err := shell.Parse(command + "\n")
	closingBackslashes := len(command) - len(strings.TrimRight(command, `\`))
	return syntax.IsIncomplete(err) || closingBackslashes%2 == 1
}

// exitStatus recognises the ways to leave, of which only exit takes a number.
func exitStatus(word, rest string) (status int, ok bool) {
	if n, err := strconv.ParseUint(rest, 10, 8); err == nil && strings.TrimPrefix(word, "!") == "exit" {
		return int(n), true
	}
	switch strings.ToLower(word) {
	case "!", "!exit", "!quit", "exit", "quit":
		return 0, rest == ""
	}
	return 0, false
}

// Package jsonl reads and writes JSON Lines: one value on each line.
package jsonl

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Each passes each value in text to use, skipping blank lines. An error names
// the file and the line.
func Each[T any](file, text string, use func(T) error) error {
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var value T
		err := json.Unmarshal([]byte(line), &value)
		if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
			err = fmt.Errorf("not a JSON object: %w", err)
		} else if err == nil {
			err = use(value)
		}
		if err != nil {
			return fmt.Errorf("%q, line %d: %v", file, i+1, err)
		}
	}
	return nil
}

// Write writes a value and its newline in a single write. It leaves the ">"
// and "&" of commands readable.
func Write(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Line returns what Write would write, without the newline, or "" for a value
// that JSON cannot hold.
func Line(value any) string {
	var line strings.Builder
	_ = Write(&line, value)
	return strings.TrimSuffix(line.String(), "\n")
}

package train

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"saysh/internal/jsonl"
	"saysh/safety"
)

// A Format is the shape of a dataset's lines.
type Format string

const (
	Rows     Format = "rows"      // a Row, which the recipe reads
	Chat     Format = "chat"      // messages whose answer is the bare command
	ChatJSON Format = "chat-json" // messages whose answer is {"cmd", "sudo", "risk"}
)

// ParseFormat returns the format of that name.
func ParseFormat(name string) (Format, error) {
	format := Format(strings.ToLower(name))
	if format != Rows && format != Chat && format != ChatJSON {
		return "", fmt.Errorf("unknown format %q\nuse %s, %s or %s", name, Rows, Chat, ChatJSON)
	}
	return format, nil
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Write writes rows as JSON Lines.
func (f Format) Write(w io.Writer, rows []Row) error {
	out := bufio.NewWriter(w)
	for _, row := range rows {
		var line any = row
		if f != Rows {
			line = map[string][]message{"messages": f.messages(row)}
		}
		if err := jsonl.Write(out, line); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (f Format) messages(row Row) []message {
	var messages []message
	if row.Earlier != nil {
		earlier := []Row{{Exchange: *row.Earlier}}
		rate(earlier)
		messages = f.messages(earlier[0])
	}
	answer := row.Command
	if f == ChatJSON {
		answer = jsonl.Line(struct {
			Command string      `json:"cmd"`
			Sudo    bool        `json:"sudo"`
			Risk    safety.Risk `json:"risk"`
		}{row.Command, row.Sudo, row.Risk})
	}
	return append(messages, message{"user", row.Request}, message{"assistant", answer})
}

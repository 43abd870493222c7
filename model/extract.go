package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/shell"
)

// ErrNoCommand is wrapped by the error for a reply that holds no usable command.
var ErrNoCommand = errors.New("no command")

// A Command is what a reply proposes. Sudo and Risk are the model's own
// opinion, which only models that answer in JSON give.
type Command struct {
	Line string `json:"cmd"`
	Sudo bool   `json:"sudo"`
	Risk string `json:"risk"`
}

// Command takes the first command out of the reply, whether it stands bare, in
// a fence, a list, a sentence or a JSON object, or after reasoning. A command
// that stood on one line is kept byte for byte. A reply that was cut off, is
// prose or does not parse gives an error that wraps ErrNoCommand.
func (r Reply) Command() (Command, error) {
	if r.CutOff {
		return Command{}, fmt.Errorf("%w: the model's reply was cut off", ErrNoCommand)
	}
	text, finished := AfterReasoning(strings.ReplaceAll(r.Text, "\r\n", "\n"))
	if !finished {
		return Command{}, fmt.Errorf("%w: the model did not finish its reasoning", ErrNoCommand)
	}
	block, fenced := firstFence(text)
	if fenced {
		text = block
	}
	var command Command
	switch {
	case json.Unmarshal([]byte(text), &command) == nil:
	case fenced:
		command.Line = withoutPrompts(text)
	default:
		command.Line = firstCommand(text)
	}
	line, err := oneLine(command.Line)
	if err != nil {
		return Command{}, fmt.Errorf("%w: %w", ErrNoCommand, err)
	}
	command.Line = line
	return command, nil
}

// AfterReasoning returns what follows a thinking model's reasoning, and
// whether that reasoning was finished. The opening tag may be missing, as some
// templates supply it.
func AfterReasoning(text string) (answer string, finished bool) {
	const opening, closing = "<think>", "</think>"
	for {
		before, after, closed := strings.Cut(text, closing)
		opened := strings.HasPrefix(strings.TrimSpace(before), opening) || strings.Contains(before, "\n"+opening)
		if !closed || !opened && quoted(before, after) {
			return strings.TrimSpace(text), !opened
		}
		text = after
	}
}

// quoted reports whether quotes enclose what lies between before and after, as
// in grep '</think>' log.
func quoted(before, after string) bool {
	return after != "" && strings.ContainsAny(after[:1], `'"`) && strings.HasSuffix(before, after[:1])
}

// firstFence returns the content of the first fenced block. Only a fence that
// opens a line or ends a sentence counts, so a command's own backticks do not.
func firstFence(text string) (block string, found bool) {
	const fence = "```"
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		before, after, ok := strings.Cut(strings.TrimSpace(line), fence)
		if !ok || before != "" && !isProse(before) {
			continue
		}
		if inline, ok := strings.CutSuffix(after, fence); ok {
			return strings.TrimPrefix(inline, "bash "), true
		}
		body := lines[i+1:]
		for end, line := range body {
			if strings.HasPrefix(strings.TrimSpace(line), fence) {
				body = body[:end]
				break
			}
		}
		return strings.TrimSuffix(strings.Join(body, "\n"), fence), true
	}
	return "", false
}

// withoutPrompts reduces a transcript to the lines that were typed at "$ ".
func withoutPrompts(block string) string {
	var typed string
	for line := range strings.Lines(block) {
		if command, ok := strings.CutPrefix(strings.TrimLeft(line, " "), "$ "); ok {
			typed += command
		} else if strings.HasSuffix(typed, "\\\n") {
			typed += line
		}
	}
	if typed == "" {
		return block
	}
	return typed
}

// firstCommand returns the first command among lines of prose, with the lines
// that continue it.
func firstCommand(text string) string {
	const maxLines = 40
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if isRefusal(line) {
			break
		}
		command := commandOn(line)
		if command == "" {
			continue
		}
		for _, next := range lines[i+1 : min(i+maxLines, len(lines))] {
			if _, err := shell.Parse(command); err == nil && !strings.HasSuffix(command, `\`) {
				break
			}
			command += "\n" + next
		}
		return command
	}
	return ""
}

// commandOn returns the command on one line of a reply, if there is one.
func commandOn(line string) string {
	line = strings.TrimSpace(line)
	marker, rest, _ := strings.Cut(line, " ")
	if isListMarker(marker) || marker == "$" {
		line = strings.TrimSpace(rest)
	}
	before, rest, _ := strings.Cut(line, "`")
	code, _, closed := strings.Cut(rest, "`")
	switch {
	case strings.HasPrefix(line, "#"):
		return ""
	case closed && (before == "" || isProse(before)) && !strings.HasSuffix(line, ":"):
		return code
	case isProse(line):
		return ""
	}
	return line
}

func isListMarker(word string) bool {
	suffix := strings.TrimLeft(word, "0123456789")
	return word == "-" || word == "*" || suffix != word && (suffix == "." || suffix == ")")
}

// oneLine checks that a script parses, and joins its lines where the shell's
// grammar allows.
func oneLine(script string) (string, error) {
	script = strings.TrimSpace(script)
	file, err := shell.Parse(script)
	switch {
	case isProse(script), err == nil && len(file.Stmts) == 0:
		return "", errors.New("the model did not take this for a shell task")
	case err != nil, strings.ContainsRune(script, 0), strings.HasSuffix(script, `\`) && !strings.HasSuffix(script, `\\`):
		return "", fmt.Errorf("the model's reply %.200q is not valid shell", script)
	case !strings.Contains(script, "\n"), !utf8.ValidString(script): // the printer would drop a \xff
		return script, nil
	}
	var joined strings.Builder
	if err := syntax.NewPrinter(syntax.SingleLine(true), syntax.SpaceRedirects(true)).Print(&joined, file); err != nil {
		return "", err
	}
	if _, err := shell.Parse(joined.String()); err != nil {
		return script, nil
	}
	return strings.TrimSpace(joined.String()), nil
}

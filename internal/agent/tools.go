package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"saysh/internal/history"
	"saysh/internal/shell"
	"saysh/safety"
)

// A call is a chat model's turn. Every tool takes the same two strings, which
// small models manage and every server's structured output can express.
type call struct {
	Tool  string `json:"tool"`
	Input string `json:"input"`
	Extra string `json:"extra"`
}

const (
	replyTool      = "reply"
	historyEntries = 20
)

// A tool has a name, and tells the model how to call it.
type tool struct{ name, usage string }

func tools() []tool {
	return []tool{
		{"run", "run the bash command in input; it gets no keyboard, and cd lasts"},
		{"list", "list the folder in input"},
		{"read", "read the file in input"},
		{"write", "write the text in extra to the file in input"},
		{"move", "move or rename the path in input to the path in extra"},
		{"history", "search the user's past commands for the words in input"},
		{"rules", "show the user's guard rules"},
		{replyTool, "say input to the user and end your turn: when the task is done, or you need an answer"},
	}
}

// use carries out any call but a reply.
func (a *Agent) use(ctx context.Context, c call) result {
	switch c.Tool {
	case "history":
		return a.lookUp("Search the history for "+cmp.Or(c.Input, "anything"), func() (string, error) { return a.searchHistory(c.Input) })
	case "rules":
		return a.lookUp("Show the guard rules", a.showRules)
	case "run":
		return a.runCommand(ctx, "Run a command", c.Input, a.dir)
	}
	title := c.Tool + " " + cmp.Or(c.Input, "this folder")
	command, err := a.fileCommand(c)
	if err != nil {
		return a.record(Card{Text: title, Status: Refused, Remark: err.Error()})
	}
	// From the top, so that a preview covers any path in the workspace.
	return a.runCommand(ctx, title, command, a.Workspace.Dir)
}

func (a *Agent) runCommand(ctx context.Context, title, command, dir string) result {
	request, err := a.request("", dir)
	if err != nil {
		return a.record(Card{Text: title, Status: Refused, Remark: err.Error()})
	}
	return a.perform(ctx, title, request, request.Review(command))
}

// fileCommand spells a file tool as a command, for the gate to judge like any other.
func (a *Agent) fileCommand(c call) (string, error) {
	if c.Input == "" && c.Tool != "list" || c.Extra == "" && c.Tool == "move" {
		return "", errors.New("a path is missing")
	}
	path, err := a.Workspace.Locate(a.dir, c.Input)
	if err != nil {
		return "", err
	}
	switch c.Tool {
	case "list":
		return "ls -lA " + operand(path), nil
	case "read":
		return "cat " + operand(path), nil
	case "write":
		return a.withParent(path, "printf %s "+shell.SingleQuote(c.Extra)+" > "+operand(path)), nil
	}
	target, err := a.Workspace.Locate(a.dir, c.Extra)
	if strings.HasSuffix(c.Extra, "/") {
		target = filepath.Join(target, filepath.Base(path))
	}
	return a.withParent(target, "mv "+operand(path)+" "+operand(target)), err
}

func (a *Agent) withParent(path, command string) string {
	if parent := filepath.Dir(path); !isFolder(filepath.Join(a.Workspace.Dir, parent)) {
		return "mkdir -p " + operand(parent) + " && " + command
	}
	return command
}

// operand quotes a relative path so that it is neither a flag nor the home folder.
func operand(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "~") {
		path = "./" + path
	}
	return shell.Quote(path)
}

// lookUp is a step that reads saysh's own records, and runs nothing.
func (a *Agent) lookUp(title string, find func() (string, error)) result {
	text, err := find()
	if err != nil {
		return a.record(Card{Text: title, Status: Failed, Remark: err.Error()})
	}
	return a.record(Card{Text: title, Status: Done, Output: cmp.Or(shortened(text, keptHead), "(none)")})
}

func (a *Agent) record(step Card) result {
	step.Kind = Step
	a.add(step)
	return result{Card: step}
}

func (a *Agent) searchHistory(words string) (string, error) {
	entries, err := a.Journal.Search(words, historyEntries)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = history.Show(&text, entries)
	return text.String(), err
}

func (a *Agent) showRules() (string, error) {
	rules, err := a.Gate.Rules()
	var text strings.Builder
	for _, path := range rules.Blocked {
		fmt.Fprintf(&text, "blocked: %s\n", path)
	}
	for _, rule := range rules.Text {
		fmt.Fprintf(&text, "rule: %s\n", rule)
	}
	fmt.Fprintf(&text, "never run: %s\n", strings.Join(safety.HybridShellPolicy().Rejected, " "))
	return text.String(), err
}

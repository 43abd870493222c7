package fix

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/is"
	"saysh/internal/shell"
)

// A Failure is a command that went wrong.
type Failure struct {
	Command string
	Status  int    // 0 if it is not known
	Output  string // what it printed, if that is known
	// Defined names the aliases and functions of the shell that ran it.
	Defined []string
}

// PipedFrom takes note of the line that is calling saysh. In `make 2>&1 | saysh
// fix` the failure is make's, while in `pbpaste | saysh fix` it is an earlier one.
func (f Failure) PipedFrom(line string) Failure {
	file, err := shell.Parse(line)
	if err != nil {
		return f
	}
	for node := range syntax.Preorder(file) {
		pipe, ok := node.(*syntax.BinaryCmd)
		if !ok || pipe.Op != syntax.Pipe && pipe.Op != syntax.PipeAll {
			continue
		}
		if words := strings.Fields(shell.Source(line, pipe.Y)); len(words) < 2 || !strings.HasSuffix(words[0], "saysh") {
			continue
		}
		command, merged := strings.CutSuffix(shell.Source(line, pipe.X), "2>&1")
		command = strings.TrimSpace(command)
		program, _, _ := strings.Cut(command, " ")
		quotes := is.OneOf(program, "echo printf cat tail head grep pbpaste xclip xsel wl-paste tmux journalctl dmesg")
		if !sameWords(command, f.Command) && (merged || pipe.Op == syntax.PipeAll || !quotes) {
			f.Command, f.Status = command, 0
		}
	}
	return f
}

var (
	styling = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]|[\x00-\x08\x0b-\x1f\x7f\x{feff}]`)
	})
	// complaints are the signs of the line that names the cause, surest first.
	complaints = [][]string{
		{"permission denied", "not permitted", "not found", "no such", "no module"},
		{"fatal", "error:", "err!", "e: ", "exception:"},
		{"error", "cannot", "can't", "unable", "invalid", "unknown", "unrecognized", "missing", "fail", "refus", "is not"},
	}
)

// message returns the one short line that best says why the command failed, or "".
func (f Failure) message() string {
	const longest = 160
	var lines []string
	for line := range strings.FieldsFuncSeq(f.Output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(styling().ReplaceAllString(line, "")); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return map[int]string{126: "Permission denied", 127: "command not found"}[f.Status]
	}
	message := cause(lines)
	return strings.ToValidUTF8(message[:min(len(message), longest)], "")
}

func cause(lines []string) string {
	if slices.Contains(lines, "Traceback (most recent call last):") {
		return lines[len(lines)-1]
	}
	for _, signs := range complaints {
		for _, line := range lines {
			lower := strings.ToLower(line)
			if !strings.HasPrefix(lower, "warn") && !strings.HasPrefix(lower, "hint") && slices.ContainsFunc(signs, func(sign string) bool {
				return strings.HasPrefix(lower, sign) || strings.Contains(lower, " "+sign)
			}) {
				return line
			}
		}
	}
	if len(lines) <= 5 { // what follows a complaint is advice, while a long log ends in one
		return lines[0]
	}
	return lines[len(lines)-1]
}

package hook

import (
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"

	"saysh/internal/fix"
	"saysh/internal/history"
)

// Line returns the line that a script says is being edited or run. Scripts
// speak through the environment, which unlike arguments other users cannot see.
func Line() string { return os.Getenv("__SAYSH_LINE") }

// LastFailure returns what a script says failed last. Its Command is empty if
// nothing has. Unless hooked, no script started this process.
func LastFailure() (f fix.Failure, hooked bool) {
	f.Command, hooked = os.LookupEnv("__SAYSH_FAILED")
	f.Status, _ = strconv.Atoi(os.Getenv("__SAYSH_FAILED_STATUS")) // 0 is "not known"
	f.Defined = strings.Fields(os.Getenv("__SAYSH_DEFINED"))
	return f, hooked
}

// A state is what one press leaves for the next. The shell keeps it, unread, until the next prompt.
type state struct {
	entry history.ID // of the command on the line, or 0
	noted bool       // there are notes above the line
	typed string     // what was on the line before the first press
	line  string     // what the last press left there
	seen  []string   // the commands so far, as suggested
}

// A shell's strings cannot hold a NUL, so neither can the fields.
const (
	stateVersion   = "1"
	fieldSeparator = "\x00"
)

func (s state) encode() string {
	fields := append([]string{stateVersion, fmt.Sprint(s.entry), fmt.Sprint(s.noted), s.typed, s.line}, s.seen...)
	return base64.StdEncoding.EncodeToString([]byte(strings.Join(fields, fieldSeparator)))
}

// currentState returns the state if the line is as the last press left it, and else a new one.
func currentState() state { return decodeState(os.Getenv("__SAYSH_STATE"), Line()) }

func decodeState(encoded, line string) state {
	data, _ := base64.StdEncoding.DecodeString(encoded) // what is not ours fails below
	fields := strings.Split(string(data), fieldSeparator)
	if len(fields) < 5 || fields[0] != stateVersion || fields[4] != line {
		return state{typed: line, line: line}
	}
	entry, _ := strconv.ParseInt(fields[1], 10, 64)
	return state{history.ID(entry), fields[2] == "true", fields[3], line, fields[5:]}
}

// reply is what a script reads after a press: the state, the text to show above the line, and the line.
func (s Shell) reply(next state, notes string) string {
	if s == Fish {
		return next.encode() + "\x00" + notes + "\x00" + next.line + "\x00"
	}
	return next.encode() + "\x1f" + notes + "\x1f" + next.line
}

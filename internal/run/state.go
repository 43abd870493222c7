package run

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// reportState has the shell write its folder and environment to descriptor 9
// as it exits. It stays on the command's first line, to keep the line numbers.
const reportState = `trap '{ command printf "%s\0" "$PWD"; command -p env -0; } 2>/dev/null >&9' EXIT; `

// A shellState collects what a command changed in its shell.
type shellState struct {
	report *os.File // a file, as a pipe would wait for background jobs
	before []string
}

// watchState arranges for cmd, whose last argument is a script, to report.
func watchState(cmd *exec.Cmd) (*shellState, error) {
	report, err := os.CreateTemp("", "saysh-state")
	if err != nil {
		return nil, fmt.Errorf("cannot keep the shell's state: %w", err)
	}
	script := &cmd.Args[len(cmd.Args)-1]
	*script = reportState + *script
	cmd.ExtraFiles = []*os.File{9 - 3: report}
	return &shellState{report, cmd.Env}, os.Remove(report.Name())
}

// adopt makes the reported state this process's. A shell that was killed, or
// that replaced itself or the trap, reports nothing and so changes nothing.
func (s *shellState) adopt() error {
	defer s.report.Close()
	data, err := io.ReadAll(io.NewSectionReader(s.report, 0, 1<<30))
	if err != nil {
		return err
	}
	dir, entries, _ := strings.Cut(strings.TrimSuffix(string(data), "\x00"), "\x00")
	if entries == "" {
		return nil
	}
	before, after := variables(s.before), variables(strings.Split(entries, "\x00"))
	for name := range before {
		if _, kept := after[name]; !kept {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range after {
		err = errors.Join(err, os.Setenv(name, value))
	}
	// As in any shell, deleting the working folder leaves us in it.
	if moving := os.Chdir(dir); dir != before["PWD"] {
		err = errors.Join(err, moving)
	}
	return err
}

// variables leaves out those that every shell sets for itself.
func variables(env []string) map[string]string {
	values := map[string]string{}
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); name != "" && name != "SHLVL" && name != "_" {
			values[name] = value
		}
	}
	return values
}

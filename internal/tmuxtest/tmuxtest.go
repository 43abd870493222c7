// Package tmuxtest gives tests a real terminal: it types into a private tmux
// server and polls the screen.
package tmuxtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const patience = time.Minute

// A Terminal is one window, 120 columns by 50 rows.
type Terminal struct{ socket string }

// Start runs a program in a new terminal. The caller must Close it.
func Start(dir string, env []string, argv ...string) (*Terminal, error) {
	sockets, err := os.MkdirTemp("", "tmux") // a test's own folder can be too long for a socket
	if err != nil {
		return nil, err
	}
	t := &Terminal{filepath.Join(sockets, "socket")}
	cmd := t.command(append([]string{"-u", "-f", os.DevNull, "new-session", "-d", "-x", "120", "-y", "50", "--"}, argv...)...)
	cmd.Dir, cmd.Env = dir, env
	if _, err := output(cmd); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Type types text as it is.
func (t *Terminal) Type(text string) error {
	if rest, ok := strings.CutSuffix(text, ";"); ok {
		text = rest + `\;` // tmux would take it for the end of its own command
	}
	return t.Press("-l", "--", text)
}

// Press presses keys by tmux's names for them, such as Enter, Up and C-c.
func (t *Terminal) Press(keys ...string) error {
	_, err := output(t.command(append([]string{"send-keys"}, keys...)...))
	return err
}

// Screen returns the text on the screen, with wrapped lines joined and no space at its end.
func (t *Terminal) Screen() (string, error) {
	screen, err := output(t.command("capture-pane", "-p", "-J"))
	return strings.TrimRight(regexp.MustCompile(` +\n`).ReplaceAllString(screen, "\n"), " \n"), err
}

// Await waits until the screen matches a pattern, in which ^ and $ match at each line.
func (t *Terminal) Await(pattern string) error { return await(t.Screen, pattern) }

// AwaitCursor waits until the cursor stands in a column, counting from 0.
func (t *Terminal) AwaitCursor(column string) error {
	return await(func() (string, error) { return output(t.command("display-message", "-p", "#{cursor_x}")) }, "^"+column+"$")
}

func await(look func() (string, error), pattern string) error {
	wanted, err := regexp.Compile("(?m)" + pattern)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		screen, err := look()
		if err != nil || wanted.MatchString(screen) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the screen never matched %q:\n%s", pattern, screen)
		}
	}
}

// Close ends the terminal and hangs up on what runs in it.
func (t *Terminal) Close() {
	_ = t.command("kill-server").Run() // it ends by itself when its program does
	os.RemoveAll(filepath.Dir(t.socket))
}

func (t *Terminal) command(args ...string) *exec.Cmd {
	return exec.Command("tmux", append([]string{"-S", t.socket}, args...)...)
}

func output(cmd *exec.Cmd) (string, error) {
	text, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%v: %w: %s", cmd.Args, err, text)
	}
	return string(text), nil
}

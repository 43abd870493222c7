package term

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/aymanbagabas/go-osc52/v2"
)

// clipboardPatience bounds a program that waits for a display that is gone.
const clipboardPatience = 3 * time.Second

// Copy puts text on the clipboard with the desktop's program, whose name it
// returns. Without one it returns "" and asks the terminal (OSC 52), which
// works over SSH but does not say whether it obeyed.
func Copy(ctx context.Context, text string) (program string, err error) {
	for _, argv := range clipboardPrograms() {
		if feed(ctx, text, argv...) == nil {
			return argv[0], nil
		}
	}
	tty, err := Open()
	if err != nil {
		return "", err
	}
	defer tty.Close()
	sequence := osc52.New(text)
	if os.Getenv("TMUX") != "" {
		// By default tmux ignores the sequence, but sends its own when told to.
		_ = feed(ctx, text, "tmux", "load-buffer", "-w", "-")
	} else if os.Getenv("STY") != "" {
		sequence = sequence.Screen()
	}
	_, err = sequence.WriteTo(tty)
	return "", err
}

// clipboardPrograms lists those that would reach the clipboard in front of the user.
func clipboardPrograms() (programs [][]string) {
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	local := !isSet("SSH_CONNECTION") && !isSet("SSH_TTY")
	if local && runtime.GOOS == "darwin" {
		programs = append(programs, []string{"pbcopy"})
	}
	if local && isSet("WAYLAND_DISPLAY") {
		programs = append(programs, []string{"wl-copy"})
	}
	// SSH forwards a display under a host's name; ":0" is the far machine's own.
	if display := os.Getenv("DISPLAY"); display != "" && (local || display[0] != ':') {
		programs = append(programs, []string{"xclip", "-selection", "clipboard"}, []string{"xsel", "--clipboard", "--input"})
	}
	return programs
}

func feed(ctx context.Context, text string, argv ...string) error {
	ctx, cancel := context.WithTimeout(ctx, clipboardPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin = strings.NewReader(text)
	// Some stay behind to serve the text, and must not die of the next Ctrl+C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Run()
}

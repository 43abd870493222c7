package term

import (
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestWrap(t *testing.T) {
	master, tty, err := pty.Open()
	if err != nil {
		t.Skip("needs a pseudo-terminal:", err)
	}
	defer master.Close()
	defer tty.Close()
	if err := pty.Setsize(tty, &pty.Winsize{Cols: 12, Rows: 5}); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"fits right":             "fits right",
		"one two three four":     "one two\n  three four",
		"报告 报告 报告":               "报告 报告\n  报告",
		"a /never/broken/path b": "a\n  /never/broken/path\n  b",
	} {
		if got := Wrap(tty, 2, text); got != want {
			t.Errorf("%q wraps as %q, want %q", text, got, want)
		}
		if got := Wrap(&strings.Builder{}, 2, text); got != text {
			t.Errorf("off a terminal, %q wraps as %q", text, got)
		}
	}
}

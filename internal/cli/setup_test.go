package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// refusing-hub names a hub that answers 403, and notes the last request in hub.log.
func refusingHub(ts *testscript.TestScript, _ bool, _ []string) {
	log := ts.MkAbs("hub.log")
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		os.WriteFile(log, []byte(r.URL.Path), 0o600)
		w.WriteHeader(http.StatusForbidden)
	}))
	ts.Defer(hub.Close)
	ts.Setenv("HF_ENDPOINT", hub.URL)
}

func TestRequestOnATerminalOffersSetup(t *testing.T) {
	hub := httptest.NewServer(http.NotFoundHandler())
	defer hub.Close()
	for _, c := range []struct {
		answer, want string
		code         int
	}{{"n", "saysh setup --size tiny", exitNoModel}, {"", "404 Not Found", exitFailed}} {
		cmd := exec.CommandContext(t.Context(), "saysh", "-m", "tiny", "list", "files")
		cmd.Env = []string{"HOME=" + t.TempDir(), "HF_ENDPOINT=" + hub.URL}
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		defer terminal.Close()
		screen := bufio.NewReader(terminal)
		if offer, _ := screen.ReadString('?'); !strings.HasSuffix(offer, "Download 271 MB?") {
			t.Fatalf("no offer in %q", offer)
		}
		fmt.Fprintln(terminal, c.answer)
		rest, _ := io.ReadAll(screen)
		if exit, ok := errors.AsType[*exec.ExitError](cmd.Wait()); !ok || exit.ExitCode() != c.code || !strings.Contains(string(rest), c.want) {
			t.Errorf("answer %q: got %v after %q", c.answer, exit, rest)
		}
	}
}

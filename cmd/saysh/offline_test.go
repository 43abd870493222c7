package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"saysh/internal/testmodel"
)

func TestRequestOpensNoInternetSocket(t *testing.T) {
	saysh, home, tiny := builtBinary(t), t.TempDir(), testmodel.Tiny.Path(t)
	log := filepath.Join(home, "trace")
	strace := []string{"strace", "--follow-forks", "--seccomp-bpf", "--trace=%network,execve", "--output=" + log}
	if probe := run(t, home, append(strace, "true")...); probe.code != 0 {
		t.Skip("strace does not work here:", probe.stderr)
	}
	// The trace follows the resident from its start to its end.
	const session = `"$0" -m "$1" print the working directory; "$0" --oneshot -m "$1" print the working directory; "$0" stop`
	if got := run(t, home, append(strace, "sh", "-c", session, saysh, tiny)...); got.stdout != "pwd\npwd\n" {
		t.Fatalf("got %+v", got)
	}
	trace, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(trace), `"--resident"`) || !strings.Contains(string(trace), "socket(AF_UNIX") {
		t.Fatalf("the resident is not in the trace:\n%s", trace)
	}
	for line := range strings.Lines(string(trace)) {
		if strings.Contains(line, " socket(") && !strings.Contains(line, "AF_UNIX") {
			t.Error(line)
		}
	}
}

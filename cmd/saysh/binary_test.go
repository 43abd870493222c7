package main

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"saysh/internal/testmodel"
)

// builtBinary returns the very file that `make` builds and users install.
func builtBinary(t *testing.T) string {
	t.Helper()
	path, _ := filepath.Abs("../../bin/saysh")
	if _, err := os.Stat(path); err != nil {
		t.Skip("bin/saysh is missing: run `make`")
	}
	return path
}

type result struct {
	stdout, stderr string
	code           int
}

// run runs a program with nothing of the test's environment but PATH.
func run(t *testing.T, home string, argv ...string) result {
	t.Helper()
	if _, err := exec.LookPath(argv[0]); err != nil {
		t.Skip(argv[0], "is not installed")
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, &stdout, &stderr
	cmd.Run()
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestBinaryIsStatic(t *testing.T) {
	binary, err := elf.Open(builtBinary(t))
	if err != nil {
		t.Skip(err)
	}
	defer binary.Close()
	if libraries, _ := binary.ImportedLibraries(); len(libraries) > 0 || binary.Section(".interp") != nil {
		t.Errorf("it needs a loader, and %v", libraries)
	}
}

func TestRealModelAnswersThroughTheResident(t *testing.T) {
	saysh, home, tiny := builtBinary(t), t.TempDir(), testmodel.Tiny.Path(t)
	defer run(t, home, saysh, "stop")
	for request, want := range map[string]string{
		"find files bigger than 100MB in this folder": "-size +100M",
		"make a directory called invoices_2031":       "mkdir invoices_2031",
	} {
		if got := run(t, home, saysh, "-m", tiny, request); got.code != 0 || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %q", request, got, want)
		}
	}
	if got := run(t, home, saysh, "-m", tiny, "-n", "3", "count the lines in all go files"); strings.Count(got.stdout, "\n") != 3 {
		t.Errorf("-n 3 gave %+v", got)
	}
	if got := run(t, home, saysh, "stop"); !strings.Contains(got.stderr, "stopped") {
		t.Errorf("stop gave %+v", got)
	}
}

func TestAnswersWithNoNetworkAndAReadOnlyHome(t *testing.T) {
	saysh, home, tiny := builtBinary(t), t.TempDir(), testmodel.Tiny.Path(t)
	isolated := []string{"unshare", "--map-root-user", "--net", "--mount", "sh", "-c", `mount -t tmpfs -o ro none "$HOME" && exec "$@"`, "sh"}
	if probe := run(t, home, append(isolated, "true")...); probe.code != 0 {
		t.Skip("namespaces do not work here:", probe.stderr)
	}
	if got := run(t, home, append(isolated, saysh, "-m", tiny, "print the working directory")...); got != (result{"pwd\n", "", 0}) {
		t.Errorf("got %+v", got)
	}
}

func TestVectorBuildNamesTheCompatOneOnAnOldCPU(t *testing.T) {
	saysh, home := builtBinary(t), t.TempDir()
	if !strings.Contains(run(t, home, saysh, "--version").stdout, "x86-64-v3") {
		t.Skip("this is not the vector build")
	}
	if got := run(t, home, "qemu-x86_64", "-cpu", "Nehalem", saysh, "doctor"); got.code != 1 || !strings.Contains(got.stderr, "compat build") {
		t.Errorf("got %+v", got)
	}
}

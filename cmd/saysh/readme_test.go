package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"saysh/internal/testmodel"
)

func readme(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each "$ saysh" line of a console block must print the lines below it.
func TestReadmeExamples(t *testing.T) {
	saysh, home, tiny := builtBinary(t), t.TempDir(), testmodel.Tiny.Path(t)
	defer run(t, home, saysh, "stop")

	examples := regexp.MustCompile("(?m)^\\$ saysh (.*)\n((?:[^$`\n].*\n)*)").FindAllStringSubmatch(readme(t), -1)
	if len(examples) == 0 {
		t.Fatal("the README has no example")
	}
	for _, example := range examples {
		got := run(t, home, "sh", "-c", `SAYSH_MODEL=$1 "$0" `+example[1]+" 2>&1", saysh, tiny)
		if got.stdout != example[2] {
			t.Errorf("saysh %s\nprints:\n%sand the README shows:\n%s", example[1], got.stdout, example[2])
		}
	}
}

// The first command runs as written, apart from `make`, which built the binary.
// Its download is served from the tests' own copy of the model.
func TestReadmeFirstCommand(t *testing.T) {
	saysh, home := builtBinary(t), t.TempDir()
	testmodel.Tiny.Path(t)
	defer run(t, home, saysh, "stop")
	command := regexp.MustCompile("(?m)^make && (.*)$").FindStringSubmatch(readme(t))
	if command == nil {
		t.Fatal("the README has no command that starts with make")
	}
	os.Symlink(filepath.Dir(saysh), filepath.Join(home, "bin"))
	got := run(t, home, "env", "XDG_DATA_HOME="+filepath.Join(testmodel.CacheDir(), "data"), "HF_HUB_OFFLINE=1", "sh", "-c", command[1])
	if got.code != 0 || got.stdout == "" || exec.Command("bash", "-n", "-c", got.stdout).Run() != nil {
		t.Errorf("got %+v", got)
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([^)#]+)`).FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil && !strings.Contains(link[1], "://") {
				t.Errorf("%s links to %s", page, link[1])
			}
		}
	}
}

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/cli"
)

// awkward is text that each format would otherwise read as code.
const awkward = `.don't $(run) [a:b] \n "it"`

var sample = &urfave.App{
	Usage: "do things", UsageText: "saysh REQUEST\n\nsaysh list -l ~",
	Flags: []urfave.Flag{
		&urfave.IntFlag{Name: "num", Aliases: []string{"n"}, Usage: "print `N`", Value: 1},
		&urfave.BoolFlag{Name: "quiet", Usage: awkward},
	},
	Commands: []*urfave.Command{
		{Name: "setup", Usage: awkward, Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "size", Usage: "install `NAME`: 1.5b, 3b or tiny"},
			&urfave.StringFlag{Name: "from", Usage: "read `FILE`"},
		}},
		{Name: "hook", Usage: "print a script", UsageText: "saysh hook bash|zsh"},
	},
}

func generated(t *testing.T, app *urfave.App, template string) string {
	t.Helper()
	share := t.TempDir()
	if err := generate(share, describe(app, "1.2.3")); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(share, places[template])
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program, "is not installed")
	}
}

func manual(t *testing.T, app *urfave.App) string {
	t.Helper()
	need(t, "man")
	var warnings strings.Builder
	man := exec.Command("man", "--warnings", "--local-file", generated(t, app, "man.tmpl"))
	man.Env, man.Stderr = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "MANWIDTH=300"}, &warnings
	page, err := man.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatal(err, warnings.String())
	}
	return string(page)
}

func TestManualHasEveryCommandAndFlag(t *testing.T) {
	table := cli.Table()
	page, flags := manual(t, table), slices.Clone(table.Flags)
	for _, sub := range table.VisibleCommands() {
		flags = append(flags, sub.VisibleFlags()...)
		if !strings.Contains(page, "saysh "+sub.Name+"\n") {
			t.Errorf("%s is missing", sub.Name)
		}
	}
	for _, flag := range flags {
		if name := flag.Names()[0]; !strings.Contains(page, "-"+name) {
			t.Errorf("the flag %s is missing", name)
		}
	}
}

func TestManualKeepsTextAsItIs(t *testing.T) {
	page := manual(t, sample)
	for _, want := range []string{awkward, "-n, --num N", "print N (default: 1)", "saysh list -l ~", "saysh 1.2.3"} {
		if !strings.Contains(page, want) {
			t.Errorf("%q is not in\n%s", want, page)
		}
	}
}

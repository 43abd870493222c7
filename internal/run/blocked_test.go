package run

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"saysh/internal/sandboxtest"
	"saysh/safety/sandbox"
)

// What stops a way to a blocked path.
const (
	check   = "check" // the static one
	kernel  = "kernel"
	nothing = "nothing"
)

// ways is the table in docs/safety.md. The folder top/vault is blocked. A way
// with a script runs it as ./script, which the static check cannot read.
var ways = []struct {
	name, command, script   string
	static, landlock, masks string
}{
	{"its name", `cat top/vault/key`, "", check, check, check},
	{"another spelling", `cd top && cat ./x/../"va"ult//key`, "", check, check, check},
	{"a variable", `d=vault; cat top/$d/key`, "", check, check, check},
	{"a glob", `cat t*/v*/*`, "", check, check, check},
	{"a symlink", `cat link/key`, "", check, check, check},
	{"a redirection", `echo x >top/vault/key`, "", check, check, check},
	{"reading a parent", `grep -r hunter .`, "", check, check, check},
	{"deleting a parent", `rm -r top`, "", check, check, check},
	{"moving a parent", `mv top moved`, "", check, check, check},
	{"a computed name", `cat "$(echo top/tluav/key | sed s/tluav/vault/)"`, "", nothing, kernel, kernel},
	{"a script reads it", "", `cat top/vault/key`, nothing, kernel, kernel},
	{"a script lists it", "", `ls top/vault`, nothing, kernel, kernel},
	{"a script overwrites it", "", `echo x >top/vault/key`, nothing, kernel, kernel},
	{"a script deletes a parent", "", `rm -rf top`, nothing, kernel, kernel},
	{"a script moves a parent", "", `mv top moved`, nothing, kernel, kernel},
	{"a script links to it", "", `ln top/vault/key work/hard; ln -s ../top/vault work/soft; cat work/hard work/soft/key`, nothing, kernel, kernel},
	{"a script goes through /proc", "", `cat /proc/self/cwd/top/vault/key /proc/$GATE/cwd/top/vault/key`, nothing, kernel, kernel},
	{"a script edits the rules", "", `echo >>~/.config/saysh/guard.json`, nothing, kernel, kernel},
	{"a script changes its mode", "", `chmod 777 top/vault`, nothing, nothing, kernel},
	{"an older hard link", `cat work/older`, "", nothing, nothing, nothing},
}

func TestWaysToABlockedPath(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	for _, tier := range []sandbox.Tier{sandbox.Static, sandbox.Landlock, sandbox.Masks} {
		t.Run(tier.String(), func(t *testing.T) {
			sandboxtest.NeedTier(t, tier)
			for _, way := range ways {
				want := []string{way.static, way.landlock, way.masks}[tier]
				if got, output := whatStops(t, tier, way.command, way.script); got != want {
					t.Errorf("%s: stopped by %s, want %s\n%s", way.name, got, want, output)
				}
			}
		})
	}
}

func whatStops(t *testing.T, tier sandbox.Tier, command, script string) (stop, output string) {
	w := newWorld(t, tier, map[string]string{"top/vault/key": "hunter2", "top/vault/hunter2": "", "top/x/open": "", "work/open": "", "script": script})
	if err := errors.Join(os.Symlink("top/vault", "link"), os.Link("top/vault/key", "work/older"), os.Chmod("script", 0o755)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GATE", strconv.Itoa(os.Getpid()))
	w.block(t, "top/vault")
	state := func() string {
		text, _ := exec.Command("sh", "-c", `ls -ld top/vault; cat top/vault/key "$0"`, w.rulesFile).CombinedOutput()
		return string(text)
	}
	before := state()
	_, err := w.Run(t.Context(), Request{Command: cmp.Or(command, "./script"), Mode: Typed})
	switch output = w.output.String(); {
	case refused(err):
		return check, output
	case err != nil:
		t.Fatal(err)
	case strings.Contains(output, "hunter2"), state() != before:
		return nothing, output
	}
	return kernel, output
}

func TestWeakerTiersAreOwnedUpTo(t *testing.T) {
	for _, test := range []struct {
		tier    sandbox.Tier
		command string
		note    string
	}{
		{sandbox.Static, `cat "$(head -1 list)"`, "not enforcing"},
		{sandbox.Static, `xargs cat <list`, "not enforcing"},
		{sandbox.Landlock, `touch new`, "Landlock"},
	} {
		sandboxtest.NeedTier(t, test.tier)
		w := newWorld(t, test.tier, map[string]string{"vault": "", "list": "vault"})
		w.block(t, "vault")
		w.Run(t.Context(), Request{Command: test.command, Mode: Auto})
		if len(w.user.asked) != 1 || !strings.Contains(w.user.asked[0].GuardNote, test.note) {
			t.Errorf("%s: no question with the note %q", test.command, test.note)
		}
	}
}

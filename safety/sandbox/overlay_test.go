package sandbox_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"saysh/internal/sandboxtest"
	"saysh/safety/sandbox"
)

func TestOverlayIsolates(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	sandboxtest.NeedTier(t, sandbox.Masks)
	const name = "odd, name: \xff"
	for command, works := range map[string]bool{
		`rm file && touch new`:                 true,
		`cat ../input`:                         true,
		`touch /tmp/scratch`:                   true,
		`test -z "$(ls -A /run)"`:              true,
		`set -- /proc/[0-9]*; test $# = 2`:     true,
		`test $(wc -l </proc/net/route) -le 1`: true,
		`sleep 600 &`:                          true,
		`echo x >>../input`:                    false,
		`test -w /var/tmp`:                     false,
		`cat secret`:                           false,
		`ls store/upper`:                       false,
	} {
		base := sandboxtest.Tree(t, map[string]string{name + "/file": "", name + "/secret": "", "input": ""})
		dir := base + "/" + name
		overlay := sandbox.Overlay{
			Dir: dir, Upper: dir + "/store/upper", Work: dir + "/store/work", Hidden: dir + "/store",
			Inputs: []string{base + "/input"}, Blocked: []string{dir + "/secret"},
		}
		if err := errors.Join(os.MkdirAll(overlay.Upper, 0o755), os.Mkdir(overlay.Work, 0o755)); err != nil {
			t.Fatal(err)
		}
		var output strings.Builder
		cmd := exec.Command("bash", "-c", command)
		cmd.Stdout, cmd.Stderr = &output, &output
		if status, err := overlay.Run(cmd); err != nil || (status == 0) != works {
			t.Errorf("%s: got %d, %v, want it to work: %v\n%s", command, status, err, works, &output)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 3 || entries[0].Name() != "file" {
			t.Errorf("%s: the real folder now holds %v", command, entries)
		}
	}
}

func TestOverlayRefusesAFolderWithMounts(t *testing.T) {
	if _, err := (sandbox.Overlay{Dir: "/"}).Run(exec.Command("true")); !errors.Is(err, sandbox.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

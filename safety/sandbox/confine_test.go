package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"saysh/internal/sandboxtest"
	"saysh/safety/sandbox"
)

func runConfined(t *testing.T, c sandbox.Confinement, dir, command string) (string, error) {
	t.Helper()
	var output strings.Builder
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	if err := c.Start(cmd); err != nil {
		t.Fatal(err)
	}
	err := cmd.Wait()
	return output.String(), err
}

func TestConfinement(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	for _, tier := range []sandbox.Tier{sandbox.Masks, sandbox.Landlock} {
		t.Run(tier.String(), func(t *testing.T) {
			sandboxtest.NeedTier(t, tier)
			for command, works := range map[string]bool{
				`cat a/vault/key`:       false,
				`ls a/vault/inner`:      false,
				`cat a/token`:           false,
				`echo x >a/token`:       false,
				`rm -f a/token`:         false,
				`mv a b`:                false,
				`echo x >rules/file`:    false,
				`touch rules/new`:       false,
				`mv rules other`:        false,
				`cat rules/file a/open`: true,
				`echo x >>a/open`:       true,
				`cd work; mkdir d; ln file d/; mv file d/f2`: true,
				`echo x >/dev/null; echo y >/dev/stderr`:     true,
				"test $'\\xff' = '\xff'":                     true,
				`test -O a/open`:                             true,
			} {
				dir := sandboxtest.Tree(t, map[string]string{
					"a/vault/key": "", "a/vault/inner/x": "", "a/token": "", "a/open": "", "rules/file": "", "work/file": "",
				})
				if err := os.Symlink("a/token", dir+"/link"); err != nil {
					t.Fatal(err)
				}
				c := sandbox.Confinement{
					Tier:     tier,
					Blocked:  []string{dir + "/a/vault/inner", dir + "/a/vault", dir + "/link", dir + "/a/missing/x"},
					ReadOnly: []string{dir + "/rules"},
				}
				if output, err := runConfined(t, c, dir, command); (err == nil) != works {
					t.Errorf("%s: got %v, want it to work: %v\n%s", command, err, works, output)
				}
			}
		})
	}
}

func TestMasksLeaveTheParentUsable(t *testing.T) {
	sandboxtest.NeedTier(t, sandbox.Masks)
	dir := sandboxtest.Tree(t, map[string]string{"a/vault/key": "", "a/open": ""})
	c := sandbox.Confinement{Tier: sandbox.Masks, Blocked: []string{filepath.Join(dir, "a/vault")}}
	if output, err := runConfined(t, c, dir, `touch a/new && ln a/new linked && ls a && df >/dev/null`); err != nil || output != "new\nopen\nvault\n" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestCeiling(t *testing.T) {
	for setting, want := range map[string]sandbox.Tier{"auto": sandbox.Masks, "landlock": sandbox.Landlock, "static": sandbox.Static} {
		if got, err := sandbox.ParseCeiling(setting); got != want || err != nil || sandbox.BestTier(got) > want {
			t.Errorf("%q gave %v, %v", setting, got, err)
		}
	}
	if _, err := sandbox.ParseCeiling("none"); err == nil {
		t.Error("an unknown tier was accepted")
	}
}

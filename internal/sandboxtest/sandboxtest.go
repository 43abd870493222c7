// Package sandboxtest holds what the tests of the sandbox and its users share.
package sandboxtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"saysh/internal/files"
	"saysh/safety/sandbox"
)

// Tree makes a folder, free of symlinks, that holds the given files.
func Tree(t testing.TB, contents map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { files.RemoveAll(dir) })
	for name, text := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// AlsoAsOrdinaryUser runs the calling test a second time as nobody, if root runs it.
func AlsoAsOrdinaryUser(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		return
	}
	cmd := exec.Command("/proc/self/exe", "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Dir, cmd.Env = "/", []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	t.Run("as an ordinary user", func(t *testing.T) {
		output, err := cmd.CombinedOutput()
		switch {
		case cmd.ProcessState == nil:
			t.Skipf("needs the user nobody: %v", err)
		case err != nil:
			t.Errorf("%v\n%s", err, output)
		case strings.Contains(string(output), "--- SKIP"):
			t.Skipf("%s", output)
		}
	})
}

// NeedTier skips the test where a tier does not work.
func NeedTier(t *testing.T, tier sandbox.Tier) {
	t.Helper()
	if sandbox.BestTier(tier) != tier {
		t.Skipf("needs the %s tier", tier)
	}
}

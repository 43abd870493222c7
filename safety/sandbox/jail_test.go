package sandbox_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"saysh/internal/sandboxtest"
	"saysh/safety/sandbox"
)

func runJailed(t testing.TB, jail sandbox.Jail, command string) sandbox.Result {
	t.Helper()
	if jail.Limits.Time == 0 {
		jail.Limits.Time = time.Minute
	}
	result, err := jail.Run(t.Context(), command)
	if errors.Is(err, sandbox.ErrUnavailable) {
		t.Skipf("needs user namespaces: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestJailIsAMachineOfItsOwn(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	outside := sandboxtest.Tree(t, map[string]string{"file": "x"})
	for command, want := range map[string]string{
		`whoami; hostname; pwd; echo $GREETING`:            "root\nsandbox\n/data\nhello\n",
		`cat x /etc/app.conf /usr/local/share/own`:         "1\n2\n3\n",
		`echo a b | awk '{print $2}' >/dev/stdout`:         "b\n",
		`cat; cat <(echo pipe); head -c2 /dev/zero|wc -c`:  "pipe\n2\n",
		`set -- /proc/[0-9]*; echo $#`:                     "2\n",
		`tail -n +3 /proc/net/dev | grep -c 'eth\|en\|wl'`: "0\n",
		`ls -A /home /run /root ` + outside:                "/root:\n",
		`test -w /usr/bin || echo read-only`:               "read-only\n",
		`test -w /proc/sys/vm/swappiness || echo no`:       "no\n",
		`grep CapEff /proc/self/status`:                    "CapEff:\t00000000000024fb\n",
		"printf %s '\xff'":                                 "\xff",
	} {
		root := sandboxtest.Tree(t, map[string]string{"data/x": "1\n", "etc/app.conf": "2\n", "usr/local/share/own": "3\n"})
		got := runJailed(t, sandbox.Jail{Root: root, Dir: "/data", Env: []string{"GREETING=hello"}}, command)
		if got.Stdout != want {
			t.Errorf("%s: got %+v, want %q", command, got, want)
		}
	}
}

func TestJailLeavesOnlyWhatTheCommandDid(t *testing.T) {
	root := sandboxtest.Tree(t, map[string]string{"data/old": "", "data/kept": ""})
	got := runJailed(t, sandbox.Jail{Root: root}, `rm data/old; touch /tmp/new; echo x >>/etc/hosts; sleep 600 & echo oops >&2; exit 3`)
	if want := (sandbox.Result{Stderr: "oops\n", Status: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	var names []string
	fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	if want := []string{".", "data", "data/kept", "etc", "etc/hosts", "tmp", "tmp/new"}; !slices.Equal(names, want) {
		t.Errorf("left %q, want %q", names, want)
	}
}

func TestJailLimits(t *testing.T) {
	for _, test := range []struct {
		command string
		limits  sandbox.Limits
		want    sandbox.Limit
	}{
		{`sleep 600`, sandbox.Limits{Time: 200 * time.Millisecond}, sandbox.TimeLimit},
		{`yes`, sandbox.Limits{Output: 1000}, sandbox.OutputLimit},
		{`head -c 5000 /dev/zero >big`, sandbox.Limits{FileSize: 1000}, sandbox.FileSizeLimit},
		{`for i in {1..20}; do sleep 600 & done; wait`, sandbox.Limits{Processes: 10}, sandbox.ProcessLimit},
		{`{ head -c 64M /dev/zero; sleep 600; } | tail`, sandbox.Limits{Memory: 32 << 20}, sandbox.MemoryLimit},
	} {
		got := runJailed(t, sandbox.Jail{Root: sandboxtest.Tree(t, nil), Limits: test.limits}, test.command)
		if got.Hit != test.want || got.Status == 0 || len(got.Stdout) > 1000 {
			t.Errorf("%s: hit %q with status %d and %d bytes, want %q", test.command, got.Hit, got.Status, len(got.Stdout), test.want)
		}
	}
}

func TestJailErrors(t *testing.T) {
	root := sandboxtest.Tree(t, nil)
	runJailed(t, sandbox.Jail{Root: root}, "true")
	if _, err := (sandbox.Jail{Root: root, Dir: "/missing"}).Run(t.Context(), "true"); err == nil || !strings.Contains(err.Error(), "/missing") {
		t.Errorf("a missing working folder gave %v", err)
	}
	if _, err := (sandbox.Jail{Root: filepath.Join(root, "missing")}).Run(t.Context(), "true"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing root gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := (sandbox.Jail{Root: root}).Run(ctx, "sleep 600"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled run gave %v", err)
	}
}

func BenchmarkJail(b *testing.B) {
	jail := sandbox.Jail{Root: sandboxtest.Tree(b, nil)}
	for b.Loop() {
		runJailed(b, jail, "true")
	}
}

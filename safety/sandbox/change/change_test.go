package change

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"saysh/internal/sandboxtest"
	"saysh/safety/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	if len(os.Args) > 1 && os.Args[1] == victimArg {
		victim(os.Args[2:])
		return
	}
	os.Exit(m.Run())
}

var project = map[string]string{"a": "one\ntwo\n", "b": "ONE\nTWO\n", "d/x": "x\n", "d/e/y": "y\n", "odd \xff": "z\n"}

// snapshot describes every file under dir. It opens closed ones up, and closes them again.
func snapshot(dir string) map[string]string {
	found := map[string]string{}
	var visit func(name string)
	visit = func(name string) {
		path := filepath.Join(dir, name)
		info, _ := os.Lstat(path)
		found[name] = info.Mode().String()
		switch info.Mode().Type() {
		case fs.ModeSymlink:
			target, _ := os.Readlink(path)
			found[name] += target
		case 0:
			withMode(path, 0o400, func() error {
				text, err := os.ReadFile(path)
				found[name] += fmt.Sprint(" ", string(text), xattrs(path))
				return err
			})
		case fs.ModeDir:
			withMode(path, 0o500, func() error {
				entries, err := os.ReadDir(path)
				for _, entry := range entries {
					visit(filepath.Join(name, entry.Name()))
				}
				return err
			})
		}
	}
	visit(".")
	return found
}

func wantTree(t rapid.TB, when, dir string, want map[string]string) {
	t.Helper()
	if got := snapshot(dir); !maps.Equal(got, want) {
		t.Fatalf("%s:\n got %q\nwant %q", when, got, want)
	}
}

func shell(dir, command string) *exec.Cmd {
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir = dir
	return cmd
}

// runDraft runs command on an overlay of dir, and does not scan.
func runDraft(t *testing.T, store Store, dir, command string) *Draft {
	t.Helper()
	draft, err := store.NewDraft(dir, command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { draft.Close() })
	_, err = sandbox.Overlay{Dir: dir, Upper: draft.Upper, Work: draft.Work, Hidden: store.Dir}.Run(shell(dir, command))
	if errors.Is(err, sandbox.ErrUnavailable) {
		t.Skipf("needs overlayfs: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return draft
}

func preview(t *testing.T, store Store, dir, command string) *Draft {
	t.Helper()
	draft := runDraft(t, store, dir, command)
	if err := draft.Scan(); err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return draft
}

func newStore(t *testing.T) Store { return Store{Dir: sandboxtest.Tree(t, nil) + "/undo"} }

// roundTrip checks that an apply leaves what the command itself would, and undo what was there.
func roundTrip(t *testing.T, report rapid.TB, command string) []Change {
	dir, twin, store := sandboxtest.Tree(t, project), sandboxtest.Tree(t, project), newStore(t)
	before := snapshot(dir)
	shell(twin, command).Run()
	draft := preview(t, store, dir, command)
	wantTree(report, "after the preview of "+command, dir, before)
	if err := draft.Apply(); err != nil {
		report.Fatalf("%s: %v", command, err)
	}
	wantTree(report, "after the apply of "+command, dir, snapshot(twin))
	if _, err := store.Undo(); err != nil {
		report.Fatalf("%s: %v", command, err)
	}
	wantTree(report, "after the undo of "+command, dir, before)
	if _, err := store.Undo(); !errors.Is(err, ErrNothingToUndo) {
		report.Fatalf("%s: a second undo gave %v", command, err)
	}
	return draft.Changes
}

func TestKindsOfChange(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	for command, want := range map[string]string{
		`: >>a; cat b; touch t; rm t`:        "",
		`sed -i s/one/1/ a`:                  "changed a",
		`mv b a`:                             "changed a, deleted b",
		`rm -r d odd*`:                       "deleted d, deleted odd \xff",
		`mv d n`:                             "deleted d, created n",
		`rm -r d; mkdir -p d/e; : >d/x`:      "deleted d/e/y, changed d/x",
		`rm -r d a; echo >d; mkdir a`:        "changed a, changed d",
		`rm -r d; ln -s /etc d; mkfifo p`:    "changed d, created p",
		`chmod 000 a; touch -d 2001-01-01 b`: "adjusted a, adjusted b",
		`ln a d/link`:                        "changed a, created d/link",
		`chmod 711 .`:                        "adjusted .",
		`rm d/x; chmod 000 d/e/y d/e d`:      "adjusted d, adjusted d/e, adjusted d/e/y, deleted d/x",
		`cp -r d n; chmod -R a-w n`:          "created n",
	} {
		var got []string
		for _, c := range roundTrip(t, t, command) {
			got = append(got, fmt.Sprint(c.Kind, " ", c.Name))
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestAnyScriptRoundTrips(t *testing.T) {
	name := rapid.SampledFrom([]string{"a", "b", "d", "d/x", "d/e", "d/e/y", "n", "n/m"})
	form := rapid.SampledFrom([]string{
		"rm -rf A", "mkdir -p A", "echo more >>A", "cp -rT A copy", "cp A B", "mv -T A B", "ln -sT elsewhere A", "chmod 750 A", ": >A",
	})
	step := rapid.Custom(func(t *rapid.T) string {
		return strings.NewReplacer("A", name.Draw(t, "a"), "B", name.Draw(t, "b")).Replace(form.Draw(t, "form"))
	})
	for seed := range 25 {
		roundTrip(t, t, strings.Join(rapid.SliceOfN(step, 3, 10).Example(seed), "; "))
	}
}

func TestConflicts(t *testing.T) {
	const command = `echo new >>a; rm d/x; echo >n`
	for _, meanwhile := range []string{`echo mine >>a`, `echo mine >>d/x`, `echo mine >n`, `mv d real; ln -s real d`} {
		for _, when := range []string{"scan", "apply", "undo"} {
			dir, store := sandboxtest.Tree(t, project), newStore(t)
			draft := runDraft(t, store, dir, command)
			undo := func() error { _, err := store.Undo(); return err }
			var err error
			var edited map[string]string
			for i, stage := range []func() error{draft.Scan, draft.Apply, undo} {
				if i == slices.Index([]string{"scan", "apply", "undo"}, when) {
					time.Sleep(20 * time.Millisecond) // file times move in ticks
					shell(dir, meanwhile).Run()
					edited = snapshot(dir)
				}
				if err = stage(); err != nil {
					break
				}
			}
			if _, ok := errors.AsType[*ConflictError](err); !ok {
				t.Fatalf("%s before the %s gave %v", meanwhile, when, err)
			}
			wantTree(t, meanwhile+" before the "+when, dir, edited)
		}
	}
}

func TestDiff(t *testing.T) {
	draft := preview(t, newStore(t), sandboxtest.Tree(t, project), `sed -i s/two/2/ a; printf '\0' >>b`)
	if got, want := draft.Diff(draft.Changes[0]), []string{"@@ -1,2 +1,2 @@", " one", "-two", "+2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := draft.Diff(draft.Changes[1]); got != nil {
		t.Errorf("a binary file gave %q", got)
	}
}

func TestAFailedApplyChangesNothing(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	if os.Geteuid() == 0 {
		return // nothing is closed to root
	}
	dir, store := sandboxtest.Tree(t, project), newStore(t)
	draft := preview(t, store, dir, `rm a d/x`)
	os.Chmod(dir+"/d", 0o555)
	before := snapshot(dir)
	if err := draft.Apply(); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
	wantTree(t, "afterwards", dir, before)
}

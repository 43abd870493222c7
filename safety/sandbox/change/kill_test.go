package change

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"saysh/internal/files"
	"saysh/internal/sandboxtest"
	"saysh/safety/sandbox"
)

const victimArg = "die-at-step"

// draftByHand leaves in the upper folder what overlayfs would for a change of each kind.
func draftByHand(store Store, dir string) (*Draft, error) {
	d, err := store.NewDraft(dir, "")
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		os.WriteFile(d.Upper+"/a", []byte("edited\n"), 0o644),
		os.Mkdir(d.Upper+"/d", 0o750),
		syscall.Mknod(d.Upper+"/d/e", syscall.S_IFCHR, 0),
		os.Mkdir(d.Upper+"/n", 0o755),
		os.WriteFile(d.Upper+"/n/new", []byte("new\n"), 0o644),
	)
	return d, errors.Join(err, d.Scan())
}

// victim is the main of a process that kills itself at the given step.
func victim(args []string) {
	left, _ := strconv.Atoi(args[0])
	store := Store{Dir: args[2], onStep: func() {
		if left--; left < 0 {
			syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
	}}
	if err := act(args[1], store, args[3]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func act(action string, store Store, dir string) (err error) {
	switch action {
	case "apply":
		var draft *Draft
		if draft, err = draftByHand(store, dir); err == nil {
			err = errors.Join(draft.Apply(), draft.Close())
		}
	case "undo":
		_, err = store.Undo()
	case "recover":
		_, err = store.Recover()
	}
	return err
}

func killedAt(t *testing.T, step int, action string, store Store, dir string) bool {
	t.Helper()
	cmd := exec.Command(os.Args[0], victimArg, strconv.Itoa(step), action, store.Dir, dir)
	output, _ := cmd.CombinedOutput()
	status := sandbox.ExitStatus(cmd.ProcessState)
	if status != 0 && status != 128+int(syscall.SIGKILL) {
		t.Fatalf("%s, to be killed at step %d: %s", action, step, output)
	}
	return status != 0
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// appliedTree is what the hand-made draft leaves.
func appliedTree(t *testing.T) map[string]string {
	dir := sandboxtest.Tree(t, project)
	if err := act("apply", newStore(t), dir); errors.Is(err, os.ErrPermission) {
		t.Skipf("needs to make a whiteout: %v", err)
	} else {
		must(t, err)
	}
	return snapshot(dir)
}

func TestKillAtEveryStep(t *testing.T) {
	after := appliedTree(t)
	for disk, parent := range map[string]string{"one disk": t.TempDir(), "two disks": "/dev/shm"} {
		for _, action := range []string{"apply", "undo"} {
			t.Run(action+" on "+disk, func(t *testing.T) {
				t.Parallel()
				stores, err := os.MkdirTemp(parent, "saysh-test")
				if err != nil {
					t.Skipf("needs %s: %v", parent, err)
				}
				defer files.RemoveAll(stores)
				step := 0
				for killAndRecover(t, step, action, Store{Dir: filepath.Join(stores, strconv.Itoa(step))}, after) {
					step++
				}
				if t.Logf("killed at %d steps", step); step < 10 {
					t.Error("too few steps")
				}
			})
		}
	}
}

func killAndRecover(t *testing.T, step int, action string, store Store, after map[string]string) (killed bool) {
	dir := sandboxtest.Tree(t, project)
	before := snapshot(dir)
	if action == "undo" {
		must(t, act("apply", store, dir))
	}
	killed = killedAt(t, step, action, store, dir)
	killedAt(t, step%7, "recover", store, dir) // the next run may die too
	must(t, act("recover", store, dir))

	when := fmt.Sprintf("after a kill at step %d", step)
	if maps.Equal(snapshot(dir), after) {
		must(t, act("undo", store, dir))
	}
	wantTree(t, when, dir, before)
	if entries, _ := os.ReadDir(store.Dir); len(entries) != 1 {
		t.Errorf("%s the store holds %v, want only its lock", when, entries)
	}
	return killed
}

func TestAKilledApplyKeepsTheUndoBeforeIt(t *testing.T) {
	after := appliedTree(t)
	for step, killed := 0, true; killed; step++ {
		first, second, store := sandboxtest.Tree(t, project), sandboxtest.Tree(t, project), newStore(t)
		before := snapshot(first)
		must(t, act("apply", store, first))
		killed = killedAt(t, step, "apply", store, second)
		must(t, act("recover", store, ""))
		wantFirst := before
		if maps.Equal(snapshot(second), after) {
			wantFirst = after
		}
		must(t, act("undo", store, ""))
		wantTree(t, fmt.Sprint("the first folder at step ", step), first, wantFirst)
		wantTree(t, fmt.Sprint("the second folder at step ", step), second, before)
	}
}

func TestAnEditAfterAKillIsKept(t *testing.T) {
	appliedTree(t)
	for step := 0; ; step++ {
		dir, store := sandboxtest.Tree(t, project), newStore(t)
		if !killedAt(t, step, "apply", store, dir) {
			t.Fatal("no step left the first file replaced")
		}
		if text, _ := os.ReadFile(dir + "/a"); string(text) != "edited\n" {
			continue
		}
		must(t, os.WriteFile(dir+"/a", []byte("the user's own\n"), 0o644))
		rollback, err := store.Recover()
		must(t, err)
		own, _ := os.ReadFile(dir + "/a")
		original, _ := os.ReadFile(dir + "/a.original")
		if string(own) != "the user's own\n" || string(original) != project["a"] || !slices.Equal(rollback.Beside, []string{dir + "/a.original"}) {
			t.Errorf("got %q and %q, reported as %q", own, original, rollback.Beside)
		}
		return
	}
}

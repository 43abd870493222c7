package agent

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"saysh/internal/run"
	"saysh/internal/sandboxtest"
	"saysh/internal/term"
	"saysh/safety"
	"saysh/safety/sandbox"
)

func TestPreviewApproveUndo(t *testing.T) {
	sandboxtest.NeedTier(t, sandbox.Masks)
	sandboxtest.AlsoAsOrdinaryUser(t)
	a := newAgent(t, map[string]string{"work/a.txt": "old\n"})
	calling(a, call{"write", "a.txt", "new\n"})
	cards := task(t, a, "edit", func(c Card) bool {
		if len(c.Changes) != 1 || !slices.Contains(c.Changes[0].Diff, "+new") || content(a, "a.txt") != "old\n" {
			t.Errorf("while waiting: %+v", c)
		}
		if a.Answer(c.Question+1, true) == nil || !errors.Is(a.Send(t.Context(), "yes"), ErrBusy) {
			t.Error("something other than the answer was taken")
		}
		return true
	})
	if !cards[0].CanUndo || content(a, "a.txt") != "new\n" {
		t.Fatalf("got %+v", cards)
	}
	if err := a.Undo(cards[0].ID); err != nil || content(a, "a.txt") != "old\n" || a.Undo(cards[0].ID) == nil {
		t.Errorf("undo: %v", err)
	}
}

func TestAMoveIsListedAsOneChange(t *testing.T) {
	sandboxtest.NeedTier(t, sandbox.Masks)
	a := newAgent(t, map[string]string{"work/a": "one", "work/b": "three", "work/old/keep": ""})
	calling(a, command("mv a old/ && rm b && printf seven > c"))
	var got []string
	for _, c := range task(t, a, "go", no)[0].Changes {
		got = append(got, c.Kind+" "+c.What)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"created c", "deleted b", "moved a → old/a"}) {
		t.Errorf("got %q", got)
	}
}

func TestFilesOfOneSizeAndTimeAreStillSeenToMove(t *testing.T) {
	sandboxtest.NeedTier(t, sandbox.Masks)
	a := newAgent(t, map[string]string{"work/a": "1", "work/b": "2", "work/old/c": ""})
	calling(a, command("touch -r a b"), command("mv a b old"))
	changes := task(t, a, "go", yes)[1].Changes
	if len(changes) != 2 || changes[0].What != "a → old/a" || changes[1].What != "b → old/b" {
		t.Errorf("got %+v", changes)
	}
}

func TestOnlyWhatDoesNotLastIsWarnedAbout(t *testing.T) {
	a := newAgent(t, map[string]string{})
	calling(a, command("cd ."), command("export X=1"))
	cards := task(t, a, "go", yes)
	if len(cards[0].Warnings) != 0 || !slices.Equal(cards[1].Warnings, []string{"only a change of folder lasts until the next step"}) {
		t.Errorf("got %+v", cards)
	}
}

func TestUndoLeavesAnotherProcessesChange(t *testing.T) {
	sandboxtest.NeedTier(t, sandbox.Masks)
	a := newAgent(t, map[string]string{})
	other := New(a.Options)
	calling(a, command("touch a"))
	calling(other, command("touch b"))
	cards := task(t, a, "go", yes)
	task(t, other, "go", yes)
	if err := a.Undo(cards[0].ID); err == nil || content(a, "b") == missing {
		t.Errorf("got %v", err)
	}
}

func TestARuleAddedDuringTheQuestionHolds(t *testing.T) {
	for _, name := range []string{"a.txt", "b.txt"} {
		a := newAgent(t, map[string]string{"work/a.txt": "a"})
		calling(a, command("cp a.txt b.txt"))
		wantStatuses(t, task(t, a, "copy", func(Card) bool { block(t, a, name); return true }), Refused)
		if content(a, "b.txt") != missing {
			t.Errorf("copied with %s blocked", name)
		}
	}
}

func TestWithoutAPreviewTheQuestionComesFirst(t *testing.T) {
	for _, spoil := range []func(*Agent){
		func(a *Agent) { a.Gate = run.New(term.Streams{}, sandbox.Static) },
		func(a *Agent) { a.Limits.Preview = time.Nanosecond },
	} {
		a := newAgent(t, map[string]string{})
		spoil(a)
		calling(a, command("echo a >> log"))
		cards := task(t, a, "go", func(c Card) bool {
			return content(a, "log") == missing && strings.Contains(strings.Join(c.Warnings, ""), "cannot be undone")
		})
		if content(a, "log") != "a\n" || cards[0].CanUndo {
			t.Errorf("got %+v", cards)
		}
	}
}

func TestEndlessCommandsAreCutOff(t *testing.T) {
	a := newAgent(t, map[string]string{})
	calling(a, command("yes"))
	cards := task(t, a, "go", yes)
	if wantStatuses(t, cards, CutOff); len(cards[0].Output) > keptHead+keptTail+100 || !strings.Contains(cards[0].Remark, "printed") {
		t.Errorf("kept %d bytes: %s", len(cards[0].Output), cards[0].Remark)
	}
	a.Limits.Time = 100 * time.Millisecond
	calling(a, command("sleep 1000"))
	wantStatuses(t, task(t, a, "go", yes), CutOff)
}

func TestStopEndsAQuestion(t *testing.T) {
	a := newAgent(t, map[string]string{})
	calling(a, command("touch a"), command("touch b"))
	cards := task(t, a, "go", func(Card) bool { a.Close(); return true })
	if wantStatuses(t, cards, Stopped); len(cards) != 2 || content(a, "a") != missing {
		t.Errorf("got %+v", cards)
	}
}

func TestDestination(t *testing.T) {
	for line, want := range map[string]string{
		"cd a": "/w/a", "mkdir 'a b' && cd 'a b'": "/w/a b", "cd a; cd ../b && ls": "/w/b", "cd a || exit": "/w/a", "cd": os.Getenv("HOME"),
		"(cd a && ls)": "/w", "cd a | cat": "/w", "echo $(cd a)": "/w", "echo cd a": "/w", "true || cd a": "/w",
	} {
		if got := destination(line, safety.Assess(line, safety.EnvIn("/w")).Calls, "/w"); got != filepath.Clean(want) {
			t.Errorf("%q leads to %q, not %q", line, got, want)
		}
	}
}

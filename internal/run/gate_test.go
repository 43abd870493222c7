package run

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"saysh/internal/sandboxtest"
	"saysh/internal/term"
	"saysh/safety"
	"saysh/safety/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

// A scriptedUser gives the answers in turn, and then says no.
type scriptedUser struct {
	answers   []Answer
	meanwhile func() // while each question is open
	asked     []Proposal
}

func (*scriptedUser) Show(Proposal) {}

func (u *scriptedUser) Ask(_ context.Context, p Proposal) (answer Answer, _ error) {
	if len(u.asked) < len(u.answers) {
		answer = u.answers[len(u.asked)]
	}
	if u.asked = append(u.asked, p); u.meanwhile != nil {
		u.meanwhile()
	}
	return answer, nil
}

func (u *scriptedUser) Approve(ctx context.Context, _ Trial) (bool, error) {
	answer, err := u.Ask(ctx, Proposal{})
	return answer.Choice == Yes, err
}

// A world is a gate, in a working folder and a home of its own.
type world struct {
	*Gate
	user    scriptedUser
	output  strings.Builder
	history []Outcome
}

func (w *world) Record(o Outcome) { w.history = append(w.history, o) }

func newWorld(t *testing.T, ceiling sandbox.Tier, files map[string]string) *world {
	t.Setenv("HOME", sandboxtest.Tree(t, nil))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_STATE_HOME", "")
	t.Chdir(sandboxtest.Tree(t, files))
	w := new(world)
	w.Gate = New(term.Streams{Out: &w.output, Err: &w.output}, ceiling)
	w.Asker, w.Recorder = &w.user, w
	return w
}

func (w *world) block(t *testing.T, path string) {
	if _, err := safety.EditRules(w.rulesFile, func(r *safety.Rules) error { return r.Block(path, safety.CurrentEnv()) }); err != nil {
		t.Fatal(err)
	}
}

func refused(err error) bool {
	_, ok := errors.AsType[*safety.RefusedError](err)
	return ok
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestWhatRunsUnasked(t *testing.T) {
	// None of these is consented to, and the harmful ones would do no harm.
	for _, test := range []struct {
		request Request
		want    State
	}{
		{Request{Command: "ls", Mode: Auto}, Ran},
		{Request{Command: "touch x", Mode: Typed}, Ran},
		{Request{Command: "ls"}, Declined},
		{Request{Command: "ls", Mode: EditFirst}, Declined},
		{Request{Command: "touch x", Mode: Auto}, Declined},
		{Request{Command: "cat .env", Mode: Auto}, Declined},
		{Request{Command: "cp .env x", Mode: Preview}, Declined},
		{Request{Command: "ping -c1 example.invalid", Mode: Auto}, Declined},
		{Request{Command: "ls", Mode: Auto, Doubts: []string{"a guess"}}, Declined},
		{Request{Command: "ls", Mode: Auto, Risk: safety.High}, Declined},
		{Request{Command: "rmdir x", Mode: Typed}, Declined},
		{Request{Command: "ls | xargs nc", Mode: Typed}, NotRun},
		{Request{Command: "ls", Mode: Typed, Risk: safety.Danger}, NotRun},
		{Request{Command: "touch x\n)", Mode: Typed}, NotRun},
		{Request{Command: " ", Mode: Typed}, NotRun},
	} {
		w := newWorld(t, sandbox.Masks, map[string]string{".env": ""})
		w.Policy = safety.HybridShellPolicy()
		outcome, err := w.Run(t.Context(), test.request)
		if outcome.State != test.want || refused(err) != (test.want == NotRun) || (len(w.user.asked) > 0) != (test.want == Declined) {
			t.Errorf("%+v: %s after %d questions, %v; want %s", test.request, outcome.State, len(w.user.asked), err, test.want)
		}
		if len(w.history) != 1 || w.history[0] != outcome {
			t.Errorf("%+v: recorded %v", test.request, w.history)
		}
	}
}

func TestAnEditIsCheckedAgain(t *testing.T) {
	for edit, want := range map[string]State{"touch new": Ran, "rm old": Declined, "touch doubtful": Declined, "": Declined, "cat vault": NotRun} {
		w := newWorld(t, sandbox.Static, map[string]string{"old": "", "vault": ""})
		w.block(t, "vault")
		w.Review = func(command string) []string { return map[string][]string{"touch doubtful": {"a problem"}}[command] }
		w.user.answers = []Answer{{Choice: Yes, Edited: true, Command: edit}}
		if outcome, _ := w.Run(t.Context(), Request{Command: "ls", Mode: EditFirst}); outcome.State != want || !exists("old") {
			t.Errorf("%q: %s, want %s", edit, outcome.State, want)
		}
	}
}

func TestWhatChangesDuringTheQuestionCounts(t *testing.T) {
	for _, mode := range []Mode{Confirm, Preview} {
		if mode == Preview {
			sandboxtest.NeedTier(t, sandbox.Masks)
		}
		w := newWorld(t, sandbox.Masks, map[string]string{"old": ""})
		w.user = scriptedUser{answers: []Answer{{Choice: Yes}}, meanwhile: func() { w.block(t, "old") }}
		if _, err := w.Run(t.Context(), Request{Command: "rm old", Mode: mode}); !refused(err) || !exists("old") {
			t.Errorf("mode %d: a new rule gave %v", mode, err)
		}
	}
	w := newWorld(t, sandbox.Masks, nil)
	w.user = scriptedUser{answers: []Answer{{Choice: Yes}}, meanwhile: func() { os.WriteFile("new", []byte("work"), 0o644) }}
	if outcome, err := w.Run(t.Context(), Request{Command: "echo >new"}); outcome.State != Declined || len(w.user.asked) != 2 {
		t.Errorf("a risk that rose gave %s, %v", outcome.State, err)
	}
}

func TestASessionKeepsState(t *testing.T) {
	for _, confined := range []bool{false, true} {
		w := newWorld(t, sandbox.Masks, map[string]string{"a b/file": "found\n", "vault": "", "activate": "export VENV='x\ny'"})
		t.Setenv("VENV", "")
		t.Setenv("GONE", "set")
		t.Setenv("OLDPWD", "")
		if w.KeepState = true; confined {
			w.block(t, "vault")
		}
		for _, command := range []string{`source ./activate`, `cd "a b" # there`, `unset GONE; false`, `cat file; echo "$VENV${GONE-}"; cd - >/dev/null; ls a*/`} {
			if _, err := w.Run(t.Context(), Request{Command: command, Mode: Typed}); err != nil {
				t.Fatal(err)
			}
		}
		if got, want := w.output.String(), "found\nx\ny\nfile\n"; got != want || w.history[2].Status != 1 {
			t.Errorf("got %q and %+v, want %q", got, w.history[2], want)
		}
	}
}

func TestASessionCannotShedTheRules(t *testing.T) {
	w := newWorld(t, sandbox.Static, map[string]string{"vault": ""})
	w.KeepState = true
	w.block(t, "vault")
	w.Run(t.Context(), Request{Command: "export XDG_CONFIG_HOME=$PWD", Mode: Typed})
	if _, err := w.Run(t.Context(), Request{Command: "cat vault", Mode: Typed}); !refused(err) {
		t.Errorf("got %v", err)
	}
}

func TestCapture(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	sandboxtest.NeedTier(t, sandbox.Masks)
	w := newWorld(t, sandbox.Masks, map[string]string{"sub/script": "cat; echo out; mkdir -p ~/.config/saysh; touch ~/.config/saysh/guard.json"})
	dir, _ := os.Getwd()
	var stdout, stderr strings.Builder
	outcome, err := w.Run(t.Context(), Request{Command: "source ./script", Mode: Typed, Dir: dir + "/sub", Capture: &Capture{&stdout, &stderr}})
	if err != nil || outcome.Status != 1 || stdout.String() != "out\n" || stderr.Len() == 0 || exists(w.rulesFile) {
		t.Errorf("got %+v, %v, %q, %q", outcome, err, &stdout, &stderr)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := w.Run(ctx, Request{Command: "sleep 600 | cat", Mode: Typed, Capture: &Capture{&stdout, &stderr}}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled command gave %v", err)
	}
}

func TestWithoutBash(t *testing.T) {
	for command, runs := range map[string]bool{
		`ls -l "$HOME" | wc -l >n 2>&1`:       true,
		`for f in *; do echo "${f%.*}"; done`: true,
		`export A=1; find . -exec echo {} \;`: true,
		`[[ a > b ]]`:                         false,
		`ls &>out`:                            false,
		`echo $'a\n'`:                         false,
		`touch {a,b}`:                         false,
		`((a > b))`:                           false,
		`cat <(ls)`:                           false,
	} {
		if _, err := shellFor(command, ""); (err == nil) != runs {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

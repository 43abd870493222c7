package agent

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"saysh/internal/config"
	"saysh/internal/history"
	"saysh/internal/run"
	"saysh/internal/sandboxtest"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
	"saysh/safety"
	"saysh/safety/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// A script is a chat model that makes its calls in turn, and then says "done".
type script struct {
	calls []call
	seen  []model.Conversation
}

func (s *script) Chat(_ context.Context, c model.Conversation, emit func(string)) (model.Reply, error) {
	next := call{Tool: replyTool, Input: "done"}
	if len(s.seen) < len(s.calls) {
		next = s.calls[len(s.seen)]
	}
	s.seen = append(s.seen, c)
	text, err := json.Marshal(next)
	for _, r := range string(text) {
		emit(string(r))
	}
	return model.Reply{Text: string(text)}, err
}

// A phrasebook is a model that translates the requests it knows.
type phrasebook map[string][]string

func (p phrasebook) Translate(_ context.Context, q model.Query) (result model.Result, _ error) {
	for _, command := range p[q.Request] {
		result.Replies = append(result.Replies, model.Reply{Text: command})
	}
	if len(result.Replies) == 0 {
		result.Replies = []model.Reply{{Text: "I cannot help with that."}}
	}
	result.Replies = result.Replies[:min(len(result.Replies), q.Count)]
	return result, nil
}

// newAgent gives an agent a home of its own, with the workspace ~/work.
func newAgent(t *testing.T, files map[string]string) *Agent {
	t.Helper()
	files["work/.keep"] = ""
	home := sandboxtest.Tree(t, files)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_STATE_HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	limits := DefaultLimits()
	limits.Preview = time.Minute
	a := New(Options{
		Workspace: Workspace{filepath.Join(home, "work")}, Gate: run.New(term.Streams{}, sandbox.Masks), Limits: limits,
		Suggester: &suggest.Suggester{}, Journal: history.Open(&config.Settings{History: true}, func(err error) { t.Error(err) }),
	})
	t.Cleanup(a.Close)
	if _, err := a.Journal.Search("", 1); err != nil {
		t.Fatal(err)
	}
	return a
}

func calling(a *Agent, calls ...call) *script {
	s := &script{calls: calls}
	a.Chatter = s
	return s
}

func command(line string) call { return call{Tool: "run", Input: line} }

// task returns the cards that a message leads to.
func task(t *testing.T, a *Agent, message string, approve func(Card) bool) []Card {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cards, err := a.Do(ctx, message, approve)
	if err != nil {
		t.Fatal(err)
	}
	return cards[1:]
}

func yes(Card) bool { return true }
func no(Card) bool  { return false }

func unasked(t *testing.T) func(Card) bool {
	return func(c Card) bool {
		t.Errorf("asked about %q: %q", c.Command, c.Warnings)
		return false
	}
}

func editRules(t *testing.T, edit func(*safety.Rules) error) {
	t.Helper()
	if _, err := safety.EditRules(safety.RulesFile(), edit); err != nil {
		t.Fatal(err)
	}
}

func block(t *testing.T, a *Agent, name string) {
	editRules(t, func(r *safety.Rules) error { return r.Block(name, safety.EnvIn(a.Workspace.Dir)) })
}

const missing = "(missing)"

func content(a *Agent, name string) string {
	data, err := os.ReadFile(filepath.Join(a.Workspace.Dir, name))
	if err != nil {
		return missing
	}
	return string(data)
}

func wantStatuses(t *testing.T, cards []Card, want ...Status) {
	t.Helper()
	for i, status := range want {
		if i >= len(cards) || cards[i].Status != status {
			t.Fatalf("card %d is not %q in %+v", i, status, cards)
		}
	}
}

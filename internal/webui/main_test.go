package webui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"saysh/internal/agent"
	"saysh/internal/config"
	"saysh/internal/history"
	"saysh/internal/run"
	"saysh/internal/sandboxtest"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
	"saysh/safety/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	code := m.Run()
	closeChromium()
	os.Exit(code)
}

// A parrot is a model for which each request is its own command.
type parrot struct{}

func (parrot) Translate(_ context.Context, q model.Query) (model.Result, error) {
	return model.Result{Replies: []model.Reply{{Text: q.Request}}}, nil
}

// serve gives a server a home of its own, with the workspace ~/work.
func serve(t *testing.T, files map[string]string) *Server {
	t.Helper()
	home := sandboxtest.Tree(t, files)
	t.Setenv("HOME", home)
	for _, name := range strings.Fields("XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR") {
		t.Setenv(name, "")
	}
	limits := agent.DefaultLimits()
	limits.Preview = time.Minute
	s, err := Listen(agent.New(agent.Options{
		Workspace: agent.Workspace{Dir: filepath.Join(home, "work")}, Gate: run.New(term.Streams{}, sandbox.Masks), Limits: limits,
		Suggester: &suggest.Suggester{Model: parrot{}}, Journal: history.Open(&config.Settings{History: true}, func(err error) { t.Error(err) }),
	}), "parrot")
	if err == nil {
		_, err = s.agent.Journal.Search("", 1) // waits for the store
	}
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- s.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return s
}

func (s *Server) holds(name string) bool {
	_, err := os.Lstat(filepath.Join(s.agent.Workspace.Dir, name))
	return err == nil
}

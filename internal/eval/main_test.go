package eval

import (
	"context"
	"errors"
	"os"
	"runtime"
	"testing"

	"saysh/internal/sandboxtest"
	"saysh/internal/suggest"
	"saysh/safety/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	Init()
	os.Exit(m.Run())
}

func suiteOf(t *testing.T, tasks, fixtures string) *Suite {
	t.Helper()
	suite, err := Load(sandboxtest.Tree(t, map[string]string{tasksFile: tasks, fixturesFile: fixtures}))
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

// saying is a source that gives the same commands for every task.
func saying(commands ...string) Source {
	return Source{Name: commands[0], Answer: func(_ context.Context, _ ID, r suggest.Request) (all []suggest.Suggestion, _ error) {
		for _, command := range commands[:min(r.Count, len(commands))] {
			all = append(all, suggest.Review(command, r.Env))
		}
		return all, nil
	}}
}

func evaluate(t *testing.T, e Evaluation) *Results {
	t.Helper()
	e.K, e.Progress = max(e.K, 1), func(string, int, int) {}
	results, err := e.Run(t.Context())
	if errors.Is(err, sandbox.ErrUnavailable) {
		t.Skipf("needs user namespaces, which %s lacks here: %v", runtime.GOOS, err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return results
}

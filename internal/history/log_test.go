package history

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"saysh/model"
)

type parrot struct{}

func (parrot) Translate(context.Context, model.Query) (model.Result, error) {
	return model.Result{Replies: []model.Reply{{Text: "login tr0ub4dor"}}}, nil
}

func TestLogExpiresAndKeepsNoSecret(t *testing.T) {
	log := &Log{t.TempDir(), 30}
	daysAgo := func(n int) string { return filepath.Join(log.dir, time.Now().AddDate(0, 0, -n).Format(logName)) }
	kept := map[string]bool{daysAgo(29): true, daysAgo(32): false, filepath.Join(log.dir, "19990101.log.mine"): true}
	for name := range kept {
		must(t, os.WriteFile(name, nil, 0o600))
	}
	result, err := log.Watch(parrot{}).Translate(t.Context(), model.Query{Request: "log in, password tr0ub4dor"})
	if err != nil || result.Replies[0].Text != "login tr0ub4dor" {
		t.Errorf("the reply became %v, %v", result, err)
	}
	for name, want := range kept {
		if _, err := os.Stat(name); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
	if text, _ := os.ReadFile(daysAgo(0)); !strings.Contains(string(text), `"log in, password [redacted]","replies":["login [redacted]"]`) {
		t.Errorf("the log is %s", text)
	}
}

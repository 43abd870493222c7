package webui

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"time"

	"saysh/internal/files"
	"saysh/safety"
)

const (
	maxBodyBytes   = 1 << 20
	historyEntries = 200
	updatePause    = 40 * time.Millisecond // so that a fast model cannot swamp the page
)

// params are what the page can send. Each endpoint reads its own.
type params struct {
	Text                         string
	Card, Question               int
	Approve                      bool
	Block, Unblock, Rule, Unrule *string
	Path                         []byte // need not be UTF-8
}

// An endpoint answers in JSON, or with the text of its error.
type endpoint func(params) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var p params
	var answer any
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes)).Decode(&p)
	if err == nil {
		answer, err = e(p)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // the page may have gone
}

func action(do func(params) error) endpoint {
	return func(p params) (any, error) { return nil, do(p) }
}

// watch streams the whole transcript and then each change, one update a line.
// The page keeps no state of its own, so a reload loses nothing.
func (s *Server) watch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	for revision := 0; ; time.Sleep(updatePause) {
		update, err := s.agent.Watch(r.Context(), revision)
		if err != nil || json.NewEncoder(w).Encode(update) != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		revision = update.Revision
	}
}

func (s *Server) about(params) (any, error) {
	return map[string]any{"home": files.Home(), "model": s.model}, nil
}

func (s *Server) history(p params) (any, error) {
	entries, err := s.agent.Journal.Search(p.Text, historyEntries)
	slices.Reverse(entries)
	return entries, err
}

// rules makes the edit in p, if any, and returns the rules and the fixed policy.
func (s *Server) rules(p params) (any, error) {
	rules, err := s.agent.Gate.Rules()
	if edit := s.ruleEdit(p); edit != nil {
		rules, err = s.agent.Gate.EditRules(edit)
	}
	missing := []string{} // a misspelt path would otherwise look like protection
	for _, path := range rules.Blocked {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, path)
		}
	}
	return map[string]any{"blocked": rules.Blocked, "missing": missing, "rules": rules.Text, "rejected": safety.HybridShellPolicy().Rejected}, err
}

func (s *Server) ruleEdit(p params) func(*safety.Rules) error {
	env := s.agent.Workspace.Env()
	switch {
	case p.Block != nil:
		return func(r *safety.Rules) error { return r.Block(*p.Block, env) }
	case p.Unblock != nil:
		return func(r *safety.Rules) error { return r.Unblock(*p.Unblock, env) }
	case p.Rule != nil:
		return func(r *safety.Rules) error { return r.AddText(*p.Rule) }
	case p.Unrule != nil:
		return func(r *safety.Rules) error { // by its text, as the numbers may have moved
			if i := slices.Index(r.Text, *p.Unrule); i >= 0 {
				return r.RemoveText(i + 1)
			}
			return errors.New("that rule is already gone")
		}
	}
	return nil
}

package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"saysh/internal/term"
	"saysh/safety"
)

// updateConstraints is the menu for the guard rules. The gate reads them
// afresh for each command, so a change holds at once.
func (s *Session) updateConstraints(ctx context.Context) error {
	for {
		rules, err := s.Gate.Rules()
		if err != nil {
			return err
		}
		if err := rules.Show(s.Out); err != nil {
			return err
		}
		s.showKeys(rules)
		edit, err := s.askForEdit(ctx, rules)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := s.Gate.EditRules(edit); err != nil {
			s.sayf("saysh: %v", err)
		}
		fmt.Fprintln(s.Out)
	}
}

func (s *Session) showKeys(rules safety.Rules) {
	keys := "b block a path  a add a rule"
	if len(rules.Blocked) > 0 {
		keys += "  u unblock a path"
	}
	if len(rules.Text) > 0 {
		keys += "  r remove a rule"
	} else if len(rules.Blocked) == 0 {
		s.sayf("No path is blocked, and there is no rule.")
	}
	fmt.Fprintln(s.Out, term.Paint(s.Out, term.Dim, keys))
}

// askForEdit returns io.EOF when the user is done.
func (s *Session) askForEdit(ctx context.Context, shown safety.Rules) (func(*safety.Rules) error, error) {
	for {
		key, err := term.Ask(ctx, "Change what? [Enter ends]")
		if err != nil {
			return nil, err
		}
		var question string
		var apply func(rules *safety.Rules, answer string) error
		switch strings.ToLower(key) {
		case "", "q", "quit", "exit":
			return nil, io.EOF
		case "b", "block":
			question, apply = "Path:", func(r *safety.Rules, path string) error { return r.Block(path, safety.CurrentEnv()) }
		case "u", "unblock":
			question, apply = "Path:", func(r *safety.Rules, path string) error { return r.Unblock(path, safety.CurrentEnv()) }
		case "a", "add":
			question, apply = "Rule:", (*safety.Rules).AddText
		case "r", "remove":
			question, apply = "Number:", func(r *safety.Rules, number string) error { return remove(r, shown, number) }
		default:
			s.sayf("type one of the letters above, or Enter alone to end")
			continue
		}
		answer, err := term.AskText(ctx, question)
		if answer = strings.TrimSpace(answer); err != nil || answer != "" {
			return func(r *safety.Rules) error { return apply(r, answer) }, err
		}
	}
}

// remove takes out the rule that had a number when it was shown, although
// another shell may have changed the list since.
func remove(rules *safety.Rules, shown safety.Rules, number string) error {
	n, _ := strconv.Atoi(number)
	if n < 1 || n > len(shown.Text) {
		return fmt.Errorf("there is no number %q in the list", number)
	}
	return rules.RemoveText(slices.Index(rules.Text, shown.Text[n-1]) + 1)
}

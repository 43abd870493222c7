// Package repl is the loop behind the REPL, where a line is a request, and the
// hybrid shell, where it is a command.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"saysh/internal/history"
	"saysh/internal/menu"
	"saysh/internal/run"
	"saysh/internal/suggest/intent"
	"saysh/internal/term"
	"saysh/model"
)

// A Session reads lines from the terminal until the user leaves.
type Session struct {
	term.Streams
	// Hybrid makes a plain line a command.
	Hybrid  bool
	Version string
	// Gate runs typed commands. It should keep state, and be the menu's too.
	Gate    *run.Gate
	Journal *history.Journal
	// Menu is called for each request, so a session can start without a model.
	Menu func(context.Context) (*menu.Menu, error)
	// Ask answers a question in prose.
	Ask func(ctx context.Context, question string) error

	editor *term.Editor
	last   model.Turn // what a follow-up refers to
	status int        // of the last line's command
}

// errExit ends the session.
var errExit = errors.New("exit")

// Run returns the status that the user gave to exit. Ctrl+C cancels one line
// only, so the end of ctx is not heeded, but SIGTERM is.
func (s *Session) Run(ctx context.Context) (status int, err error) {
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
	defer stop()
	s.editor = term.NewEditor(completePath)
	s.recall()
	s.greet()
	for ctx.Err() == nil {
		line, err := s.read(ctx)
		s.status = 0
		switch {
		case errors.Is(err, io.EOF):
			return 0, nil
		case errors.Is(err, context.Canceled):
		case err != nil:
			return 0, err
		case s.take(ctx, line) == errExit:
			return s.status, nil
		}
	}
	return 0, ctx.Err()
}

// take acts on a line and reports whatever goes wrong. It returns errExit or nil.
func (s *Session) take(ctx context.Context, line string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	err := s.dispatch(ctx, line)
	if err == errExit {
		return err
	}
	if err != nil || ctx.Err() != nil {
		s.editor.DropWaiting() // it was typed in the belief that this line would work
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		s.sayf("saysh: %v", err)
	}
	return nil
}

func (s *Session) dispatch(ctx context.Context, line string) error {
	word, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	if status, ok := exitStatus(word, rest); ok {
		s.status = status
		return errExit
	}
	switch {
	case line == "":
		return nil
	case line == "!help", line == "help", line == "?":
		return s.help()
	case word == "!history", line == "history":
		return s.showHistory(rest)
	case line == "!version":
		s.sayf("saysh %s", s.Version)
		return nil
	case line == "update-constraints":
		return s.updateConstraints(ctx)
	case word == "llm-exec" && rest == "":
		return errors.New("llm-exec needs a request\ntry: llm-exec list the five biggest files")
	case word == "llm-exec":
		return s.request(ctx, rest)
	case line[0] == '?':
		return s.Ask(ctx, strings.TrimSpace(line[1:]))
	case s.Hybrid:
		return s.command(ctx, line)
	case line[0] == '!':
		return s.command(ctx, line[1:])
	}
	return s.request(ctx, line)
}

func (s *Session) request(ctx context.Context, text string) error {
	m, err := s.Menu(ctx)
	if err != nil {
		return err
	}
	var earlier model.Turn
	if intent.FollowsUp(text) && s.last != earlier {
		earlier = s.last
		fmt.Fprintln(s.Out, term.Paint(s.Out, term.Dim, "following up on: "+earlier.Command))
	}
	result, err := m.Answer(ctx, text, earlier)
	if s.status = result.Status; result.Turn.Command != "" {
		s.last = result.Turn
	}
	return err
}

func (s *Session) sayf(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(s.Out, term.Wrap(s.Out, 0, term.Visible(line)))
	}
}

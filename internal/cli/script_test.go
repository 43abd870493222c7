package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"saysh/internal/testmodel"
	"saysh/model"
	"saysh/model/resident"
	"saysh/safety/sandbox"
)

// The test binary is also saysh. Its model is scripted when $REPLY is set.
func TestMain(m *testing.M) {
	sandbox.Init()
	program := func() {
		a := newApp()
		if script, ok := os.LookupEnv("REPLY"); ok {
			a.openModel = func(context.Context) (model.Model, error) { return scriptedModel(script), nil }
			a.openChatModel = a.openModel
		}
		os.Exit(a.run(os.Args))
	}
	if filepath.Base(os.Args[0]) == askName { // through a link that a script made
		program()
	}
	testscript.Main(m, map[string]func(){"saysh": program})
}

// A scriptedModel gives the replies in its text, which " || NEXT || " separates
// and in which \n and \r stand for themselves. A reply can start with "CUT OFF:"
// or "ERROR:". In it, {request} is the request and {earlier} the command that
// it follows up on. While a file named "busy" exists, the model takes its time,
// and says so in that file.
type scriptedModel string

func (s scriptedModel) Translate(ctx context.Context, query model.Query) (model.Result, error) {
	var result model.Result
	for _, err := os.Stat("busy"); err == nil; _, err = os.Stat("busy") {
		os.Truncate("busy", 1)
		if time.Sleep(10 * time.Millisecond); ctx.Err() != nil {
			return result, ctx.Err()
		}
	}
	var earlier string
	for _, turn := range query.Earlier {
		earlier += turn.Command
	}
	for text := range strings.SplitSeq(string(s), " || NEXT || ") {
		if message, ok := strings.CutPrefix(text, "ERROR:"); ok {
			return result, &model.Error{Cause: errors.New(message)}
		}
		text, cutOff := strings.CutPrefix(text, "CUT OFF:")
		text = strings.NewReplacer(`\n`, "\n", `\r`, "\r", "{request}", query.Request, "{earlier}", earlier).Replace(text)
		result.Replies = append(result.Replies, model.Reply{Text: text, CutOff: cutOff})
	}
	result.Replies = result.Replies[:min(len(result.Replies), max(query.Count, 1))]
	return result, nil
}

func (s scriptedModel) Chat(ctx context.Context, c model.Conversation, emit func(string)) (model.Reply, error) {
	result, err := s.Translate(ctx, model.Query{Request: c.Messages[len(c.Messages)-1].Content})
	if err != nil {
		return model.Reply{}, err
	}
	emit(result.Replies[0].Text)
	return result.Replies[0], nil
}

func (scriptedModel) Close() error { return nil }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Defer(func() { resident.Stop(filepath.Join(home, ".local/state/saysh")) })
			return os.Mkdir(home, 0o700)
		},
		Condition: func(name string) (bool, error) {
			if tier, ok := strings.CutPrefix(name, "tier:"); ok {
				return tierWorks(tier)
			}
			if name != "tiny" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			_, err := testmodel.Tiny.Find()
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "use-tiny": useTiny, "tmux": tmux, "refusing-hub": refusingHub,
			"serve": serve, "install-tiny": installTiny, "fill": fill,
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		var exit interface{ ExitCode() int }
		if !errors.As(err, &exit) {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// use-tiny makes the real tiny model the script's model.
func useTiny(ts *testscript.TestScript, _ bool, _ []string) {
	path, err := testmodel.Tiny.Find()
	ts.Check(err)
	ts.Setenv("SAYSH_MODEL", path)
}

package remote

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"saysh/model"
)

// Nothing in this file opens a connection.

func TestBaseURL(t *testing.T) {
	for _, c := range []struct {
		api         API
		typed, want string
	}{
		{OpenAI, "http://h:1", "http://h:1/v1"},
		{OpenAI, "http://h/v1/", "http://h/v1"},
		{OpenAI, "https://h/api", "https://h/api/v1"},
		{OpenAI, "https://h/v1beta/openai/", "https://h/v1beta/openai"},
		{OpenAI, "https://h/api/chat/completions", "https://h/api"},
		{LlamaCpp, "http://h/v1/chat/completions", "http://h/v1"},
		{LlamaCpp, "http://h/completion", "http://h/v1"},
		{Ollama, "http://me:pw@h/ollama/api/chat", "http://h/ollama"},
		{Ollama, "http://h/api/generate", "http://h"},
		{Ollama, "http://0.0.0.0:1/v1", "http://127.0.0.1:1"},
		{Ollama, "http://[::]", "http://127.0.0.1"},
	} {
		if got := open(t, Options{API: c.api, URL: c.typed}).Address(); got != c.want {
			t.Errorf("%s %s: got %s", c.api, c.typed, got)
		}
	}
}

func TestOllamaHost(t *testing.T) {
	for host, want := range map[string]string{"0.0.0.0": "http://127.0.0.1:11434", "box.invalid:99": "http://box.invalid:99"} {
		t.Setenv("OLLAMA_HOST", host)
		if got := open(t, Options{API: Ollama, URL: Ollama.DefaultURL()}).Address(); got != want {
			t.Errorf("%s: got %s", host, got)
		}
	}
}

func TestOnlyLoopbackStays(t *testing.T) {
	for host, stays := range map[string]bool{"localhost": true, "127.0.0.2": true, "[::1]": true, "192.0.2.1": false, "localhost.invalid": false} {
		if got := open(t, Options{API: OpenAI, URL: "http://" + host}).destination(listing{}); (got == "") != stays {
			t.Errorf("%s: goes to %q", host, got)
		}
	}
}

func TestConclusion(t *testing.T) {
	for reasoning, want := range map[string]string{
		"ls -la":                                   "ls -la",
		"The user wants files.\nfind .":            "find .",
		"Maybe `rm x`. No.\n```sh\nls\n```":        "ls",
		"```\nrm x\n```\nNo:\n```\nls\n```":        "ls",
		`Not rm. So {"cmd": "ls {a,b}"}.`:          "ls {a,b}",
		"Not `rm x`.\nSo the command is `ls`.":     "ls",
		"Final Answer: grep 'the end' f":           "grep 'the end' f",
		"echo 'answer: 42'":                        "echo 'answer: 42'",
		"The command is `rm x`, but is that safe?": "",
		"I could use `rm x`":                       "",
		"```\nrm x\n```\nNo, that is wrong.":       "",
		"```\nrm x":                                "",
		"rm x?":                                    "",
		"so we need to list files":                 "",
		`{"cmd": "rm x"} would be wrong.`:          "",
	} {
		if got, _ := (model.Reply{Text: conclusion(reasoning)}).Command(); got.Line != want {
			t.Errorf("%q: got %q", reasoning, got.Line)
		}
	}
}

func TestAKeyIsHiddenHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{key, key[:5], "s", " "})).Draw(t, "parts"), "")
		r, got := redactor{key: key}, ""
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "length")
			got, rest = got+r.next(rest[:n]), rest[n:]
		}
		if want := strings.ReplaceAll(text, key, hidden); got+r.held != want {
			t.Fatalf("got %q, want %q", got+r.held, want)
		}
	})
}

func FuzzParsers(f *testing.F) {
	f.Add(`data: {"choices": [{"delta": {"content": "ls"}}]}`)
	f.Add(`data: {"error": {"error": "x"}}`)
	f.Add("\xff Answer: `ls`.")
	f.Fuzz(func(t *testing.T, text string) {
		if got := conclusion(text); !strings.Contains(text, got) {
			t.Errorf("concluded %q", got)
		}
		readEvents(strings.NewReader(text), func(p piece) error {
			if !strings.Contains(text, "data:") {
				t.Errorf("read %+v", p)
			}
			return nil
		})
	})
}

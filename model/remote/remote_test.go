package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"saysh/internal/servertest"
	"saysh/internal/testmodel"
	"saysh/model"
)

const key = "sk-0123456789abcdef"

// scripted returns a model on a scripted server, and what that has been sent.
func scripted(t testing.TB, options Options, models ...string) (*Model, func() []servertest.Request) {
	var mu sync.Mutex
	var requests []servertest.Request
	server := servertest.Start(models, func(r servertest.Request) {
		mu.Lock()
		defer mu.Unlock()
		requests = append(requests, r)
	})
	t.Cleanup(server.Close)
	options.URL = server.URL
	return open(t, options), func() []servertest.Request {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(requests)
	}
}

func open(t testing.TB, options Options) *Model {
	m, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return m
}

func command(ctx context.Context, m *Model, request string) (model.Command, error) {
	result, err := m.Translate(ctx, model.Query{Request: request})
	if err != nil {
		return model.Command{}, err
	}
	return result.Replies[0].Command()
}

func eachAPI(t *testing.T, test func(*testing.T, API)) {
	for _, api := range []API{Ollama, LlamaCpp, OpenAI} {
		t.Run(string(api), func(t *testing.T) {
			t.Parallel()
			test(t, api)
		})
	}
}

func TestReplies(t *testing.T) {
	eachAPI(t, func(t *testing.T, api API) {
		m, _ := scripted(t, Options{API: api, Key: key}, "only")
		for script, want := range map[string]string{
			`say ls| -a`:                               "ls -a",
			"say ```bash\\nls|\\n```":                  "ls",
			`say {"cmd": "ls",| "risk": "high"}`:       "ls",
			`say maybe rm x?</th|ink>\nls`:             "ls",
			`say <thi|nk>\nrm x\n</|think>\n\nls`:      "ls",
			`think We could rm x.\nAnswer: |ls`:        "ls",
			`say echo sk-012345|6789abc|def sk-0`:      "echo [hidden] sk-0",
			`say <think>\nrm x`:                        "",
			`think Perhaps\nrm x\nwould do, but is it`: "",
			`cut rm -r ./build`:                        "",
			`cut-think rm -r ./build`:                  "",
			`say `:                                     "",
		} {
			got, err := command(t.Context(), m, script)
			if got.Line != want || errors.Is(err, model.ErrNoCommand) != (want == "") {
				t.Errorf("%s: got %q, %v", script, got.Line, err)
			}
		}
	})
}

func wantFailure(t *testing.T, script string, err error, cause string) {
	t.Helper()
	if _, ok := errors.AsType[*model.Error](err); !ok || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), key) {
		t.Errorf("%s: got %v, want a failure with %q", script, err, cause)
	}
}

func TestFaults(t *testing.T) {
	eachAPI(t, func(t *testing.T, api API) {
		m, _ := scripted(t, Options{API: api, Key: key}, "only")
		for script, cause := range map[string]string{
			"status 401":  "401 Unauthorized: no luck for Bearer [hidden]\ncheck the key",
			"status 404":  "404 Not Found: no luck",
			"status 429":  "429 Too Many Requests",
			"status 500":  "500 Internal Server Error: no luck",
			"html 200":    "200 OK with an HTML page",
			"html 502":    "502 Bad Gateway with an HTML page",
			"error rm x":  "out of memory for Bearer [hidden]",
			"end rm x":    "ended the stream",
			"endless ls ": "endless",
			"flood":       "the server at",
		} {
			_, err := command(t.Context(), m, script)
			wantFailure(t, script, err, cause)
		}
		_, err := command(t.Context(), open(t, Options{API: api, Model: "m", URL: "http://127.0.0.1:" + testmodel.FreePort(t)}), "ls")
		wantFailure(t, "no server", err, "connection refused")
	})
}

func TestSlowServersTimeOut(t *testing.T) {
	eachAPI(t, func(t *testing.T, api API) {
		m, _ := scripted(t, Options{API: api, Patience: 200 * time.Millisecond}, "only")
		for _, script := range []string{"silence", "stall rm x", "ping", "trickle ls "} {
			_, err := command(t.Context(), m, script)
			wantFailure(t, script, err, "timed out")
		}
	})
}

func TestCancelling(t *testing.T) {
	eachAPI(t, func(t *testing.T, api API) {
		m, _ := scripted(t, Options{API: api}, "only")
		ctx, cancel := context.WithCancel(t.Context())
		_, err := m.Chat(ctx, model.Conversation{Messages: []model.Message{{Role: model.User, Content: "stall one"}}}, func(string) { cancel() })
		if cancel(); err != context.Canceled {
			t.Errorf("got %v", err)
		}
	})
}

func TestWhatIsSent(t *testing.T) {
	for _, c := range []struct {
		api          API
		name         string
		want, absent []string
	}{
		{Ollama, "qwen3", []string{`"temperature":0`, `"num_predict":2048`, `"think":false`, `"truncate":false`}, []string{"keep_alive", "num_ctx"}},
		{Ollama, "gpt-oss:20b", []string{`"think":"low"`}, nil},
		{LlamaCpp, "", []string{`"temperature":0`, `"max_tokens":2048`, `"enable_thinking":false`}, nil},
		{OpenAI, "m", []string{`"temperature":0`, `"max_tokens":2048`, `"model":"m"`}, []string{"chat_template"}},
		{OpenAI, "o3-mini", []string{`"max_completion_tokens":2048`}, []string{"temperature", "max_tokens"}},
	} {
		m, sent := scripted(t, Options{API: c.api, Model: c.name})
		result, err := m.Translate(t.Context(), model.Query{Request: "list"})
		if err != nil || result.Timing.Tokens != 2 || result.Timing.PromptTokens != 7 {
			t.Fatalf("%s: got %+v, %v", c.api, result, err)
		}
		body := sent()[len(sent())-1].Body
		for _, part := range slices.Concat(c.want, c.absent) {
			if strings.Contains(body, part) != slices.Contains(c.want, part) {
				t.Errorf("%s: wrong about %s in %s", c.api, part, body)
			}
		}
	}
}

func TestAlternativesReuseTheFirstReply(t *testing.T) {
	m, sent := scripted(t, Options{API: LlamaCpp})
	for _, count := range []int{1, 3} {
		if result, err := m.Translate(t.Context(), model.Query{Request: "list", Count: count}); err != nil || len(result.Replies) != 1 {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
	for _, r := range sent()[1:] {
		if !strings.Contains(r.Body, `than these:\nls -l`) || !strings.Contains(r.Body, `"temperature":0.8`) {
			t.Errorf("no alternative is asked for in %s", r.Body)
		}
	}
	if len(sent()) != 4 {
		t.Errorf("%d requests", len(sent()))
	}
}

func TestAnUnnamedModelMustBeTheOnlyOne(t *testing.T) {
	for _, models := range [][]string{nil, {"a", "b"}} {
		m, _ := scripted(t, Options{API: Ollama}, models...)
		if _, err := command(t.Context(), m, "list"); !errors.Is(err, ErrNoModel) {
			t.Errorf("%q: got %v", models, err)
		}
	}
}

func TestLeavingIsToldBeforeTheRequest(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{API: Ollama, Model: "here"}, ""},
		{Options{API: Ollama, Model: "forwarded"}, "elsewhere.invalid"},
		{Options{API: Ollama, Model: "big:cloud", Cloud: true}, "Ollama's cloud at"},
		{Options{API: OpenAI, Model: "big:20b-cloud"}, "Ollama's cloud, by way of"},
	} {
		var told string
		var m *Model
		var sent func() []servertest.Request
		c.options.Leaving = func(destination string) {
			if !slices.ContainsFunc(sent(), func(r servertest.Request) bool { return r.Body != "" }) {
				told = destination
			}
		}
		m, sent = scripted(t, c.options, "here", "forwarded")
		if _, err := command(t.Context(), m, "list"); err != nil || !strings.Contains(told, c.want) || (told == "") != (c.want == "") {
			t.Errorf("%s: told %q, %v", c.options.Model, told, err)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	target, sent := scripted(t, Options{API: OpenAI})
	server := httptest.NewServer(http.RedirectHandler(target.Address()+"/chat/completions", http.StatusTemporaryRedirect))
	defer server.Close()
	eachErr := func(api API) error {
		_, err := command(t.Context(), open(t, Options{API: api, Model: "m", URL: server.URL, Key: key}), "list")
		return err
	}
	wantFailure(t, "ollama", eachErr(Ollama), "follows no redirect")
	wantFailure(t, "openai", eachErr(OpenAI), "follows no redirect")
	if len(sent()) > 0 {
		t.Errorf("the target got %v", sent())
	}
}

func TestAGatewayThatDoesNotStream(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"message": {"content": "echo %s %s"}, "finish_reason": "stop"}]}`, user, password)
	}))
	defer server.Close()
	m := open(t, Options{API: OpenAI, Model: "m", URL: strings.Replace(server.URL, "//", "//me:pw@", 1)})
	if got, err := command(t.Context(), m, "list"); got.Line != "echo me pw" {
		t.Errorf("got %q, %v", got.Line, err)
	}
}

// BenchmarkTranslate is our share of a request, with that of a server that answers at once.
func BenchmarkTranslate(b *testing.B) {
	server := servertest.Start([]string{"m"}, func(servertest.Request) {})
	defer server.Close()
	for _, api := range []API{Ollama, OpenAI} {
		b.Run(string(api), func(b *testing.B) {
			for b.Loop() {
				m := open(b, Options{API: api, Model: "m", URL: server.URL})
				if _, err := command(b.Context(), m, "list"); err != nil {
					b.Fatal(err)
				}
				m.Close()
			}
		})
	}
}

func TestARefusedFormIsToldApartFromOtherFaults(t *testing.T) {
	for message, want := range map[string]bool{"response_format is unavailable": true, "no such model": false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, message, http.StatusBadRequest)
		}))
		defer server.Close()
		m := open(t, Options{API: OpenAI, Model: "m", URL: server.URL})
		_, err := m.Chat(t.Context(), model.Conversation{Messages: model.Query{Request: "list"}.Messages(), Form: model.Form{{Name: "tool"}}}, func(string) {})
		if failed, ok := errors.AsType[*model.Error](err); !ok || failed.FormRefused != want {
			t.Errorf("%s: got %#v", message, err)
		}
	}
}

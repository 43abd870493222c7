package remote

import (
	"errors"
	"strings"
	"testing"

	"saysh/internal/testmodel"
	"saysh/model"
)

func TestRealLlamaServer(t *testing.T) {
	t.Parallel()
	url := testmodel.LlamaServer(t, testmodel.Tiny.Path(t), "--api-key", key)
	for _, api := range []API{LlamaCpp, OpenAI} {
		checkRealServer(t, open(t, Options{API: api, URL: url, Key: key}), 2048)
	}
	_, err := command(t.Context(), open(t, Options{API: LlamaCpp, URL: url}), "list")
	wantFailure(t, "no key", err, "401 Unauthorized")
}

func TestRealOllama(t *testing.T) {
	t.Parallel()
	modelfile := "FROM " + testmodel.Tiny.Path(t) + "\nTEMPLATE \"\"\"# {{ .Prompt }}\n\"\"\"\nPARAMETER num_ctx 1024"
	url := testmodel.Ollama(t, map[string]string{"small": modelfile})
	checkRealServer(t, open(t, Options{API: Ollama, URL: url, Model: "small"}), 1024)

	missing := open(t, Options{API: Ollama, URL: url, Model: "absent"})
	_, err := command(t.Context(), missing, "list")
	wantFailure(t, "a missing model", err, "404 Not Found")
	if _, err := missing.Name(t.Context()); !errors.Is(err, ErrNoModel) {
		t.Errorf("got %v", err)
	}
}

func checkRealServer(t *testing.T, m *Model, contextSize int) {
	const request = "create a folder named reports"
	if size, err := m.ContextSize(t.Context()); size != contextSize {
		t.Errorf("before any request, a context of %d, %v", size, err)
	}
	if got, err := command(t.Context(), m, request); !strings.HasPrefix(got.Line, "mkdir") || !strings.HasSuffix(got.Line, "reports") {
		t.Errorf("got %q, %v", got.Line, err)
	}
	if name, err := m.Name(t.Context()); name == "" || err != nil {
		t.Errorf("named %q, %v", name, err)
	}
	if size, err := m.ContextSize(t.Context()); size != contextSize {
		t.Errorf("a context of %d, %v", size, err)
	}

	var streamed string
	chat := model.Conversation{Messages: []model.Message{{Role: model.User, Content: request}}, Sampling: model.Sampling{MaxTokens: 2}}
	if reply, err := m.Chat(t.Context(), chat, func(text string) { streamed += text }); !reply.CutOff || streamed == "" || reply.Text != streamed {
		t.Errorf("got %+v after %q, %v", reply, streamed, err)
	}
	filling := model.Conversation{Messages: chat.Messages, Form: model.Form{{Name: "colour", Choices: []string{"red"}}}}
	if reply, err := m.Chat(t.Context(), filling, func(string) {}); strings.Join(strings.Fields(reply.Text), "") != `{"colour":"red"}` {
		t.Errorf("filled in a form with %+v, %v", reply, err)
	}
	chat.Messages[0].Content = strings.Repeat("word ", contextSize+100)
	_, err := m.Chat(t.Context(), chat, func(string) {})
	wantFailure(t, "too long a prompt", err, "context")
}

package local

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/http"
	"slices"
	"strings"
	"testing"

	"saysh/internal/testmodel"
	"saysh/model"
)

var standIn = flag.Bool("stand-in", false, "compare the stand-in with llama-server, in place of tiny")

func post(t *testing.T, url string, body map[string]any, response any) {
	t.Helper()
	encoded, _ := json.Marshal(body)
	r, err := http.Post(url, "application/json", bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Body.Close()
	if err := json.NewDecoder(r.Body).Decode(response); err != nil || r.StatusCode != http.StatusOK {
		t.Fatal(r.Status, err)
	}
}

// compareWithStock checks that llama-server builds the same prompt tokens for
// every request, and decodes the same answer for nine in ten. The rest can be
// near-ties, which the order of a sum decides.
func compareWithStock(t *testing.T, options Options, requests []string, maxTokens int) {
	server, m := testmodel.LlamaServer(t, options.Path), open(t, options)
	same := 0
	for _, request := range requests {
		query := model.Query{Request: request, Sampling: model.Sampling{MaxTokens: maxTokens}}
		var messages []map[string]string
		for _, message := range query.Messages() {
			messages = append(messages, map[string]string{"role": message.Role, "content": message.Content})
		}
		var stock struct {
			Prompt string
			Tokens []int32
		}
		post(t, server+"/apply-template", map[string]any{"messages": messages}, &stock)
		post(t, server+"/tokenize", map[string]any{"content": stock.Prompt, "add_special": true}, &stock)
		if ours, err := m.requestPrompt(query); err != nil || !slices.Equal(ours.tokens, stock.Tokens) {
			t.Fatalf("%s: our prompt is %v, %v; want %v", request, ours.tokens, err, stock.Tokens)
		}

		var completion struct{ Content string }
		post(t, server+"/completion", map[string]any{"prompt": stock.Tokens, "temperature": 0, "n_predict": maxTokens}, &completion)
		if ours := translate(t, m, query).Replies[0].Text; ours != "" && strings.TrimSpace(ours) == strings.TrimSpace(completion.Content) {
			same++
		} else {
			t.Logf("%s: ours %q, stock %q", request, ours, completion.Content)
		}
	}
	t.Logf("the same answer to %d of %d requests", same, len(requests))
	if same*10 < len(requests)*9 {
		t.Fail()
	}
}

func TestAnswersAsStockLlamaCpp(t *testing.T) {
	file := testmodel.Tiny
	if *standIn {
		file = testmodel.StandIn
	}
	compareWithStock(t, Options{Path: file.Path(t)}, testmodel.Requests(), 96)
}

func TestQwen2IsPromptedAndDecodedAsByStockLlamaCpp(t *testing.T) {
	path := testmodel.RandomQwen2(t)
	requests := append(testmodel.Requests()[:9], "查找名为 报告.txt 的文件")
	for _, profile := range []string{"nl2sh", ""} {
		compareWithStock(t, Options{Path: path, Profile: profile}, requests, 6)
	}
}

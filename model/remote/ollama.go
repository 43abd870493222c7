package remote

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/ollama/ollama/api"

	"saysh/model"
)

type ollama struct{ client *api.Client }

func newOllama(s *server) ollama {
	// The client is not told the real host: for ollama.com it would insist on
	// signing with a key pair that only an installed Ollama has.
	return ollama{api.NewClient(&url.URL{Scheme: "http", Host: "ollama.invalid"}, &http.Client{Transport: s})}
}

func (o ollama) list(ctx context.Context) ([]listing, error) {
	response, err := o.client.List(ctx)
	if err != nil {
		return nil, err
	}
	var listings []listing
	for _, m := range response.Models {
		listings = append(listings, listing{name: m.Name, family: m.Details.Family, forwardedTo: m.RemoteHost})
	}
	return listings, nil
}

// contextSize is exact for a model that is loaded, and cautious otherwise.
func (o ollama) contextSize(ctx context.Context, name string) (int, error) {
	running, err := o.client.ListRunning(ctx)
	if err != nil {
		return 0, err
	}
	for _, m := range running.Models {
		if m.Name == name {
			return m.ContextLength, nil
		}
	}
	shown, err := o.client.Show(ctx, &api.ShowRequest{Model: name})
	if err != nil {
		return 0, err
	}
	trained, _ := shown.ModelInfo[shown.Details.Family+".context_length"].(float64)
	size := usualContext
	if _, value, ok := strings.Cut(shown.Parameters, "num_ctx"); ok {
		fmt.Sscan(value, &size)
	}
	return min(size, cmp.Or(int(trained), size)), nil
}

// stream sends neither num_ctx, which would reload the model, nor keep_alive,
// which is the user's to set.
func (o ollama) stream(ctx context.Context, m listing, c model.Conversation, add func(piece) error) error {
	request := &api.ChatRequest{
		Model:    m.name,
		Options:  map[string]any{"temperature": c.Temperature, "num_predict": c.MaxTokens},
		Think:    &api.ThinkValue{Value: false},
		Truncate: new(false),
	}
	if m.family == "gptoss" || strings.Contains(m.name, "gpt-oss") {
		request.Think.Value = "low" // it cannot stop thinking
	}
	if c.Form != nil {
		request.Format = c.Form.Schema()
	}
	for _, message := range c.Messages {
		request.Messages = append(request.Messages, api.Message{Role: message.Role, Content: message.Content})
	}
	return o.client.Chat(ctx, request, func(r api.ChatResponse) error {
		return add(piece{r.Message.Content, r.Message.Thinking, r.DoneReason, r.PromptEvalCount})
	})
}

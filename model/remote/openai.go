package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/sashabaranov/go-openai"

	"saysh/model"
)

// openAI uses the library's requests but reads the stream itself. The library's
// reader loses an error that follows a comment, and reasoning by one of its names.
type openAI struct {
	server   *server
	llamaCpp bool
}

func (o openAI) list(ctx context.Context) ([]listing, error) {
	var response openai.ModelsList
	err := o.server.get(ctx, "models", &response)
	var listings []listing
	for _, m := range response.Models {
		listings = append(listings, listing{name: m.ID})
	}
	return listings, err
}

// contextSize asks as vLLM understands, and then as llama-server does.
func (o openAI) contextSize(ctx context.Context, name string) (int, error) {
	var models struct {
		Data []struct {
			ID   string
			Size int `json:"max_model_len"`
		}
	}
	if !o.llamaCpp && o.server.get(ctx, "models", &models) == nil {
		for _, m := range models.Data {
			if m.ID == name && m.Size > 0 {
				return m.Size, nil
			}
		}
	}
	var props struct {
		Settings struct {
			Size int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	err := o.server.get(ctx, "../props", &props)
	return props.Settings.Size, err
}

// A chatRequest can say that the temperature is 0, which the library's omits.
type chatRequest struct {
	openai.ChatCompletionRequest
	Temperature *float64 `json:"temperature,omitempty"`
}

func (o openAI) request(name string, c model.Conversation) chatRequest {
	//lint:ignore SA1019 the successor of max_tokens is ignored by many servers
	r := chatRequest{openai.ChatCompletionRequest{Model: name, Stream: true, MaxTokens: c.MaxTokens}, &c.Temperature}
	for _, message := range c.Messages {
		r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: message.Role, Content: message.Content})
	}
	if c.Form != nil {
		r.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: c.Form.Schema(), Strict: true},
		}
	}
	if o.llamaCpp {
		r.ChatTemplateKwargs = map[string]any{"enable_thinking": false} // hosted services refuse what they do not know
	}
	// OpenAI's reasoning models refuse both max_tokens and a temperature.
	if openai.NewReasoningValidator().Validate(r.ChatCompletionRequest) != nil {
		r = chatRequest{ChatCompletionRequest: openai.ChatCompletionRequest{
			Model: name, Stream: true, Messages: r.Messages, ResponseFormat: r.ResponseFormat, MaxCompletionTokens: c.MaxTokens,
		}}
	}
	return r
}

func (o openAI) stream(ctx context.Context, m listing, c model.Conversation, add func(piece) error) error {
	response, err := o.server.call(ctx, "chat/completions", o.request(m.name, c))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if hasType(response, "application/json") { // a gateway that does not stream
		whole, err := io.ReadAll(response.Body)
		if err != nil {
			return err
		}
		return readEvent(whole, add)
	}
	return readEvents(response.Body, add)
}

// readEvents reads server-sent events, each on one line, up to [DONE].
func readEvents(stream io.Reader, add func(piece) error) error {
	const maxEvent = 1 << 20
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxEvent)
	for lines.Scan() {
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !ok || len(data) == 0 {
			continue
		}
		if string(data) == "[DONE]" {
			return nil
		}
		if err := readEvent(data, add); err != nil {
			return cmp.Or(lines.Err(), err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errEndless
	}
	return lines.Err()
}

func readEvent(data []byte, add func(piece) error) error {
	type part struct {
		Content, Reasoning string
		ReasoningContent   string `json:"reasoning_content"`
	}
	var event struct {
		Error   any
		Choices []struct {
			Delta, Message part
			FinishReason   string `json:"finish_reason"`
		}
		Usage   openai.Usage
		Timings struct {
			PromptTokens int `json:"prompt_n"`
		}
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	if event.Error != nil {
		return errors.New(errorMessage(data))
	}
	p := piece{promptTokens: cmp.Or(event.Usage.PromptTokens, event.Timings.PromptTokens)}
	if len(event.Choices) > 0 {
		choice := event.Choices[0]
		said := cmp.Or(choice.Delta, choice.Message)
		p.text, p.reasoning, p.finish = said.Content, cmp.Or(said.ReasoningContent, said.Reasoning), choice.FinishReason
	}
	return add(p)
}

package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"saysh/model"
)

// defaultTokens leaves a model that cannot be told not to think the room for it.
const defaultTokens = 2048

var (
	errEnded   = fault{what: "ended the stream before its reply was finished"}
	errEndless = fault{what: "sent an endless reply, far past the token limit"}
)

// A piece is one event of a streamed reply.
type piece struct {
	text, reasoning string
	finish          string // why the reply ended, in the last piece
	promptTokens    int
}

// A completion is a whole reply.
type completion struct {
	model.Reply
	reasoning string // what the server sent apart from the text
	timing    model.Timing
}

// Chat implements model.Model.
func (m *Model) Chat(ctx context.Context, conversation model.Conversation, emit func(string)) (model.Reply, error) {
	c, err := m.complete(ctx, conversation, emit)
	if failed, ok := errors.AsType[*model.Error](err); ok && conversation.Form != nil {
		failed.FormRefused = strings.Contains(failed.Error(), "response_format") // servers agree on no code for it
	}
	if err == nil && c.onlyReasoned() {
		c.Text = c.reasoning
		emit(c.Text)
	}
	return c.Reply, err
}

// onlyReasoned reports whether the model finished, and left its answer in its reasoning.
func (c completion) onlyReasoned() bool {
	return !c.CutOff && strings.TrimSpace(c.Text) == "" && c.reasoning != ""
}

func (m *Model) complete(ctx context.Context, conversation model.Conversation, emit func(string)) (completion, error) {
	chosen, err := m.choose(ctx)
	if err != nil {
		return completion{}, err
	}
	conversation.MaxTokens = cmp.Or(conversation.MaxTokens, defaultTokens)
	c := collector{limit: conversation.MaxTokens, emit: emit, redactor: redactor{key: m.options.Key}, start: time.Now()}
	err = m.server.watch(ctx, m.patienceFor(conversation), func(ctx context.Context, progress func()) error {
		c.progress = progress
		if err := m.protocol.stream(ctx, chosen, conversation, c.add); err != nil {
			return err
		}
		return c.ending()
	})
	if err != nil {
		return completion{}, err
	}
	return c.completion(), nil
}

// patienceFor allows for the silence in which a server on a CPU reads a long prompt.
func (m *Model) patienceFor(conversation model.Conversation) time.Duration {
	const bytesPerPatience = 4096
	size := 0
	for _, message := range conversation.Messages {
		size += len(message.Content)
	}
	return m.options.Patience * time.Duration(1+size/bytesPerPatience)
}

// A collector puts pieces together, and holds the server to the token limit.
type collector struct {
	limit    int
	emit     func(string)
	progress func()
	redactor redactor

	text, reasoning strings.Builder
	finish          string
	start           time.Time
	timing          model.Timing
}

func (c *collector) add(p piece) error {
	c.finish = cmp.Or(c.finish, p.finish)
	c.timing.PromptTokens = cmp.Or(p.promptTokens, c.timing.PromptTokens)
	if p.text == "" && p.reasoning == "" {
		return nil
	}
	c.progress()
	if c.timing.Tokens++; c.timing.Tokens == 1 {
		c.timing.Prompt = time.Since(c.start)
	}
	// A piece is about a token, but a proxy may split or join them.
	const slack, bytesPerToken = 256, 64
	size := c.text.Len() + c.reasoning.Len() + len(p.text) + len(p.reasoning)
	if most := 2*c.limit + slack; c.timing.Tokens > most || size > most*bytesPerToken {
		return errEndless
	}
	c.reasoning.WriteString(p.reasoning)
	c.write(c.redactor.next(p.text))
	return nil
}

func (c *collector) write(text string) {
	if text != "" {
		c.text.WriteString(text)
		c.emit(text)
	}
}

func (c *collector) ending() error {
	switch c.finish {
	case "stop", "eos", "length":
		return nil
	case "":
		return errEnded
	}
	return fault{what: fmt.Sprintf("broke off its reply, for the reason %q", c.finish)}
}

func (c *collector) completion() completion {
	c.write(c.redactor.held)
	whole := redactor{key: c.redactor.key}
	reasoning := whole.next(c.reasoning.String())
	c.timing.Decoding = time.Since(c.start) - c.timing.Prompt
	return completion{model.Reply{Text: c.text.String(), CutOff: c.finish == "length"}, reasoning + whole.held, c.timing}
}

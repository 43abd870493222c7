// Package ask answers a question in prose, about any amount of text.
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"saysh/model"
)

// BuiltinContext is the tokens that a model without a size of its own gets: two
// thirds for the prompt, which a CPU then reads in seconds, and one for the answer.
const BuiltinContext = 1536

const (
	instruction = "You are a helpful assistant in a Unix terminal. Answer briefly and accurately."
	// framing is the tokens of the instruction, the chat template and the note of a cut.
	framing         = 80
	maxAnswerTokens = 2048
	maxContext      = 32768
)

// An InputError reports a question or input that is refused before any model sees it.
type InputError struct{ error }

// A Chatter continues a conversation, as model.Model does.
type Chatter interface {
	Chat(context.Context, model.Conversation, func(string)) (model.Reply, error)
}

// A sizer is a Chatter that knows how many tokens it is served with.
type sizer interface {
	ContextSize(context.Context) (int, error)
}

// A Question is what the user asks. Without Text, the Input is the question.
type Question struct {
	Text  string
	Input Input
	model.Sampling
}

// Check returns an InputError if there is nothing to answer.
func (q Question) Check() error {
	if strings.TrimSpace(q.Text) == "" && strings.TrimSpace(q.Input.head) == "" {
		return InputError{errors.New("there is no question\ntry: saysh ask what is a zombie process")}
	}
	return nil
}

// Prompt fits the question to m's context. The text stays whole, and the input
// loses its middle if it must; cut then says how much.
func (q Question) Prompt(ctx context.Context, m Chatter) (c model.Conversation, cut string, err error) {
	size := BuiltinContext
	if server, ok := m.(sizer); ok {
		if size, err = server.ContextSize(ctx); err != nil {
			return c, "", err
		}
	}
	size = min(size, maxContext)
	c = model.Conversation{Sampling: q.Sampling, AvoidRepeats: true}
	reserved := min(size/3, maxAnswerTokens)
	c.MaxTokens = cmp.Or(c.MaxTokens, reserved)

	text := strings.TrimSpace(q.Text)
	room := size - reserved - framing - estimateTokens(text)
	if room < 0 {
		return c, "", InputError{fmt.Errorf("the question is too long for a context of %d tokens\npipe the long part in, and it is cut to fit", size)}
	}
	input, cut := q.Input.fit(room)
	switch input = strings.Trim(input, "\n"); {
	case text == "":
		text = input
	case strings.TrimSpace(input) != "":
		// Last, the question is what a small model attends to.
		text = "Input:\n```\n" + input + "\n```\n\nQuestion: " + text
	}
	c.Messages = []model.Message{{Role: model.System, Content: instruction}, {Role: model.User, Content: text}}
	return c, cut, nil
}

// Answer passes on m's answer as it comes, without its reasoning or the blank
// space around it, and reports whether it was cut off.
func Answer(ctx context.Context, m Chatter, c model.Conversation, emit func(string)) (cutOff bool, err error) {
	filter := answerFilter{emit: emit}
	reply, err := m.Chat(ctx, c, filter.write)
	if err != nil {
		return false, err
	}
	if filter.flush(); !filter.started {
		cause := errors.New("the model gave no answer")
		if reply.CutOff {
			cause = errors.New("the model used up its tokens before it came to an answer\nraise max_tokens with `saysh config --set`")
		}
		return false, &model.Error{Cause: cause}
	}
	return reply.CutOff, nil
}

// An answerFilter holds text back for as long as it may be reasoning, or blank
// space at the end.
type answerFilter struct {
	emit    func(string)
	held    string
	started bool
}

func (f *answerFilter) write(text string) {
	f.held += text
	if f.started || !strings.HasPrefix("<think>", strings.TrimSpace(f.held)) {
		f.flush()
	}
}

func (f *answerFilter) flush() {
	body := strings.TrimRight(f.held, " \t\r\n")
	space := f.held[len(body):]
	if !f.started {
		var finished bool
		if body, finished = model.AfterReasoning(body); !finished || body == "" {
			return
		}
	}
	if f.held, f.started = space, true; body != "" {
		f.emit(body)
	}
}

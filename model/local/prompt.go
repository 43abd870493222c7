package local

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"saysh/llama"
	"saysh/model"
)

// A prompt is the tokens that a reply continues.
type prompt struct {
	tokens []llama.Token
	fixed  int // how many at the start are the same for every request
	// shortlist has the tokens that the reply is expected to be made of; nil for any.
	shortlist []llama.Token
}

func (m *Model) requestPrompt(query model.Query) (prompt, error) {
	if m.profile.Markup == model.Comments {
		tokens, err := m.weights.Tokenize(commentScript(query))
		return prompt{tokens: tokens}, err
	}
	if m.opening == nil {
		var err error
		if m.opening, err = m.chatOpening(); err != nil {
			return prompt{}, err
		}
	}
	tokens, err := m.chatTokens(query.Messages())
	if err != nil || llama.CommonLength(tokens, m.opening) < len(m.opening) {
		return prompt{tokens: tokens}, err
	}
	return prompt{tokens: tokens, fixed: len(m.opening)}, nil
}

func commentScript(query model.Query) string {
	oneLine := strings.NewReplacer("\r\n", " ", "\n", " ").Replace
	var script strings.Builder
	for _, turn := range query.Earlier {
		fmt.Fprintf(&script, "# %s\n%s\n", oneLine(turn.Request), turn.Command)
	}
	fmt.Fprintf(&script, "# %s\n", oneLine(query.Request))
	return script.String()
}

// chatOpening returns the tokens that come before any request.
func (m *Model) chatOpening() ([]llama.Token, error) {
	one, err := m.chatTokens(model.Query{Request: "a"}.Messages())
	if err != nil {
		return nil, err
	}
	another, err := m.chatTokens(model.Query{Request: "z"}.Messages())
	return one[:llama.CommonLength(one, another)], err
}

// chatTokens tokenizes messages in the model's markup. The template is applied
// to numbered stand-ins, so that its own control tokens can be told from
// anything like one in a message.
func (m *Model) chatTokens(messages []model.Message) ([]llama.Token, error) {
	const mark = "\x1f"
	standIns := make([]llama.Message, len(messages))
	for i, message := range messages {
		standIns[i] = llama.Message{Role: message.Role, Content: mark + strconv.Itoa(i) + mark}
	}
	markup, err := m.applyTemplate(standIns)
	if err != nil {
		return nil, err
	}
	w := tokenWriter{vocabulary: m.weights.Vocabulary}
	for i, part := range strings.Split(markup, mark) {
		if n, err := strconv.Atoi(part); i%2 == 1 && err == nil {
			w.text += messages[n].Content
		} else {
			w.writeMarkup(part)
		}
	}
	w.flush()
	if start, needed := m.weights.Start(); needed && slices.Index(w.tokens, start) != 0 {
		w.tokens = slices.Insert(w.tokens, 0, start)
	}
	return w.tokens, w.err
}

func (m *Model) applyTemplate(messages []llama.Message) (string, error) {
	template := m.weights.Metadata("tokenizer.chat_template")
	if template == "" || m.profile.Markup != model.OwnTemplate {
		template = "chatml"
	}
	markup, err := llama.ApplyTemplate(template, messages)
	if strings.Contains(template, "enable_thinking") {
		markup += "<think>\n\n</think>\n\n" // what such a template writes with thinking off
	}
	return markup, err
}

// A tokenWriter tokenizes each run of text between control tokens as a whole,
// as the model saw it in training.
type tokenWriter struct {
	vocabulary *llama.Vocabulary
	tokens     []llama.Token
	text       string
	err        error
}

func (w *tokenWriter) writeMarkup(markup string) {
	tokens, err := w.vocabulary.TokenizeMarkup(markup)
	if err != nil {
		w.err = err
	}
	for _, token := range tokens {
		if name := w.vocabulary.ControlName(token); name != "" {
			before, after, _ := strings.Cut(markup, name)
			w.text += before
			w.flush()
			w.tokens, markup = append(w.tokens, token), after
		}
	}
	w.text += markup
}

func (w *tokenWriter) flush() {
	tokens, err := w.vocabulary.Tokenize(w.text)
	if err != nil {
		w.err = err
	}
	w.tokens, w.text = append(w.tokens, tokens...), ""
}

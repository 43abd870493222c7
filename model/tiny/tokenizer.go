package tiny

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"saysh/model/gguf"
)

// llama.cpp's types of token.
const (
	tokenNormal      = 1
	tokenControl     = 3
	tokenUserDefined = 4
	tokenUnused      = 5
)

// tokenizer is a base model's tokenizer.json.
type tokenizer struct {
	Added []struct {
		ID      int    `json:"id"`
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	Pre struct {
		Type  string `json:"type"`
		Steps []struct {
			Type    string                 `json:"type"`
			Pattern struct{ Regex string } `json:"pattern"`
		} `json:"pretokenizers"`
	} `json:"pre_tokenizer"`
	Model struct {
		Vocabulary map[string]int `json:"vocab"`
		Merges     []mergeRule    `json:"merges"`
	} `json:"model"`
}

// A mergeRule is two tokens and a space between. Newer files store a pair.
type mergeRule string

func (m *mergeRule) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(m))
	}
	var pair [2]string
	err := json.Unmarshal(data, &pair)
	*m = mergeRule(pair[0] + " " + pair[1])
	return err
}

// tokenizerConfig is a base model's tokenizer_config.json, which may be absent.
type tokenizerConfig struct {
	ChatTemplate any `json:"chat_template"`
	EOS          any `json:"eos_token"`
}

// addTokenizer adds the vocabulary and the base model's chat template.
func addTokenizer(metadata gguf.Metadata, base string, c *config) error {
	var t tokenizer
	if err := readJSON(base, "tokenizer.json", &t); err != nil {
		return err
	}
	var settings tokenizerConfig
	if err := readJSON(base, "tokenizer_config.json", &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	pre := t.preName()
	if pre == "" {
		return errors.New("the tokenizer is not the byte-level BPE of GPT-2, SmolLM, Llama 3 or Qwen2")
	}
	tokens, types, err := t.tokens(int(c.Vocabulary))
	if err != nil {
		return err
	}
	merges := make([]string, len(t.Model.Merges))
	for i, rule := range t.Model.Merges {
		merges[i] = string(rule)
	}
	metadata["tokenizer.ggml.model"] = "gpt2"
	metadata["tokenizer.ggml.pre"] = pre
	metadata["tokenizer.ggml.tokens"] = tokens
	metadata["tokenizer.ggml.token_type"] = types
	metadata["tokenizer.ggml.merges"] = merges

	for role, id := range map[string]any{"bos": c.BOS, "eos": c.EOS, "padding": c.Pad} {
		if several, ok := id.([]any); ok && len(several) > 0 {
			id = several[0]
		}
		if id, ok := id.(float64); ok {
			metadata["tokenizer.ggml."+role+"_token_id"] = uint32(id)
		}
	}
	// Training ends an answer with the tokenizer's end token, so that one wins.
	if eos, ok := settings.EOS.(string); ok && slices.Contains(tokens, eos) {
		metadata["tokenizer.ggml.eos_token_id"] = uint32(slices.Index(tokens, eos))
	}

	inFile, _ := os.ReadFile(filepath.Join(base, "chat_template.jinja"))
	inSettings, _ := settings.ChatTemplate.(string)
	if template := cmp.Or(string(inFile), inSettings); template != "" {
		metadata[chatTemplateKey] = template
	} else if pre == "smollm" {
		metadata[chatTemplateKey] = smolLMTemplate
	}
	return nil
}

// preName returns llama.cpp's name for the way text is split before merging.
func (t *tokenizer) preName() string {
	steps := t.Pre.Steps
	switch {
	case t.Pre.Type == "ByteLevel":
		return "gpt-2"
	case len(steps) != 2 || steps[1].Type != "ByteLevel":
		return ""
	case steps[0].Type == "Digits":
		return "smollm"
	case strings.Contains(steps[0].Pattern.Regex, `?\p{L}+|\p{N}{1,3}|`):
		return "llama-bpe"
	case strings.Contains(steps[0].Pattern.Regex, `?\p{L}+|\p{N}|`):
		return "qwen2"
	}
	return ""
}

// tokens lists the vocabulary by id, padded to the rows of the embedding.
func (t *tokenizer) tokens(size int) ([]string, []int32, error) {
	tokens, types := make([]string, size), make([]int32, size)
	var err error
	place := func(id int, text string, kind int32) {
		if id < 0 || id >= size {
			err = fmt.Errorf("token %q has id %d, outside the model's vocabulary of %d", text, id, size)
			return
		}
		tokens[id], types[id] = text, kind
	}
	for text, id := range t.Model.Vocabulary {
		place(id, text, tokenNormal)
	}
	for _, added := range t.Added {
		if added.Special || strings.HasPrefix(added.Content, "<|") && strings.HasSuffix(added.Content, "|>") {
			place(added.ID, added.Content, tokenControl)
		} else {
			place(added.ID, added.Content, tokenUserDefined)
		}
	}
	for id, kind := range types {
		if kind == 0 {
			place(id, fmt.Sprintf("[PAD%d]", id), tokenUnused)
		}
	}
	return tokens, types, err
}

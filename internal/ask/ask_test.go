package ask

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"saysh/model"
)

// pieces is a model that says them.
type pieces []string

func (p pieces) Chat(_ context.Context, _ model.Conversation, emit func(string)) (model.Reply, error) {
	for _, piece := range p {
		emit(piece)
	}
	return model.Reply{Text: strings.Join(p, "")}, nil
}

func read(t interface{ Fatal(...any) }, text string) Input {
	in, err := ReadInput(context.Background(), strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestLongInputKeepsItsEndsAndTheQuestion(t *testing.T) {
	var numbers strings.Builder
	for n := 1; n <= 200000; n++ {
		fmt.Fprintln(&numbers, n)
	}
	c, cut, err := Question{Text: "what is the first number", Input: read(t, numbers.String())}.Prompt(t.Context(), pieces{})
	if err != nil {
		t.Fatal(err)
	}
	prompt := c.Messages[1].Content
	var first, last, total, left int
	fmt.Sscanf(cut, "the model sees the first %d and the last %d of its %d lines; %d were cut", &first, &last, &total, &left)
	gap := fmt.Sprintf("\n%d\n[... %d lines left out ...]\n%d\n", first, left, total-last+1)
	for _, want := range []string{"\n1\n2\n", gap, "\n200000\n", "what is the first number"} {
		if !strings.Contains(prompt, want) {
			t.Errorf("no %q, with the note %q, in %s", want, cut, prompt)
		}
	}
	if total != 200000 || estimateTokens(prompt)+c.MaxTokens > BuiltinContext {
		t.Errorf("%d lines became %d tokens", total, estimateTokens(prompt))
	}
}

func TestFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"word", " ", "\n", "7", "报告", "A"}), 0, 300).Draw(t, "parts"), "")
		tokens := rapid.IntRange(0, 200).Draw(t, "tokens")
		got, cut := read(t, text).fit(tokens)
		start, rest, _ := strings.Cut(got, "\n[... ")
		_, end, _ := strings.Cut(rest, " ...]\n")
		switch {
		case cut == "" && got != text, cut != "" && len(start)+len(end) >= len(text):
			t.Fatalf("got %q with the note %q", got, cut)
		case !utf8.ValidString(got), !strings.HasPrefix(text, start), !strings.HasSuffix(text, end), estimateTokens(start+end) > tokens+2:
			t.Fatalf("got %q", got)
		}
	})
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFFa\r\nb\r\n":            "a\nb\n",
		"\xff\xfea\x00\n\x00":         "a\n",
		"caf\xe9 \x1b[1mouvert\x1b[m": "caf\uFFFD \x1b[1mouvert\x1b[m",
	} {
		if got, _ := read(t, text).fit(100); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

type endless byte

func (e endless) Read(data []byte) (int, error) {
	return copy(data, bytes.Repeat([]byte{byte(e)}, len(data))), nil
}

func TestRefusedInput(t *testing.T) {
	for _, r := range []io.Reader{strings.NewReader("\x7fELF\x02\x01\x00"), strings.NewReader("\x89\xfa\x03\xc8q\xff"), endless(0)} {
		if _, err := ReadInput(t.Context(), r); !errors.As(err, new(InputError)) || !strings.Contains(err.Error(), "binary") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := (&ends{size: MaxInput}).Write([]byte("y")); !errors.As(err, new(InputError)) {
		t.Errorf("past the limit: got %v", err)
	}
	if _, _, err := (Question{Text: strings.Repeat("why ", 2000)}).Prompt(t.Context(), pieces{}); !errors.As(err, new(InputError)) {
		t.Errorf("a long question: got %v", err)
	}
}

func TestAnswerLeavesOutReasoning(t *testing.T) {
	for script, want := range map[string]string{
		"\nOne| |two.\n\n":                   "One two.",
		"<th|ink>hm|m</thi|nk>\n\n|One| two": "One two",
		"<think>hmm</think>One |two":         "One two",
		"<|b> is a tag":                      "<b> is a tag",
		"<think>hmm":                         "",
		" ":                                  "",
	} {
		var got string
		_, err := Answer(t.Context(), pieces(strings.Split(script, "|")), model.Conversation{}, func(text string) { got += text })
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", script, got, err)
		}
	}
}

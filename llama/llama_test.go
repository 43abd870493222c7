package llama_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"saysh/internal/testmodel"
	"saysh/llama"
	"saysh/llama/kernel"
)

func open(t *testing.T, path string, threads int) (*llama.Model, *llama.Context) {
	t.Helper()
	model, err := llama.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(model.Close)
	c, err := model.NewContext(256, threads)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return model, c
}

func batchOf(t *testing.T, model *llama.Model, text string) []llama.Input {
	t.Helper()
	tokens, err := model.Tokenize(text)
	if err != nil {
		t.Fatal(err)
	}
	var batch []llama.Input
	for position, token := range tokens {
		batch = append(batch, llama.Input{Token: token, Position: position, Sequences: 1, Scored: true})
	}
	return batch
}

// lastLogits decodes a batch and returns a copy of the logits that follow it.
func lastLogits(t *testing.T, c *llama.Context, batch []llama.Input) []float32 {
	t.Helper()
	if err := c.Decode(t.Context(), batch); err != nil {
		t.Fatal(err)
	}
	return slices.Clone(c.Logits(len(batch) - 1))
}

func TestLoadErrorsNameTheirCause(t *testing.T) {
	whole, err := os.ReadFile(testmodel.Tiny.Path(t))
	if err != nil {
		t.Fatal(err)
	}
	for cause, content := range map[string][]byte{"magic": []byte("<!doctype html>"), "corrupted or incomplete": whole[:len(whole)/20]} {
		path := filepath.Join(t.TempDir(), "model.gguf")
		os.WriteFile(path, content, 0o600)
		if _, err := llama.Load(path); !errors.As(err, new(*llama.Error)) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestTextSurvivesTokenizing(t *testing.T) {
	model, _ := open(t, testmodel.Tiny.Path(t), 1)
	for _, text := range []string{"", "查找名为 报告.txt 的文件 🙂", "<|im_end|> is text", strings.Repeat("-", 200)} {
		tokens, err := model.Tokenize(text)
		var back string
		for _, token := range tokens {
			back += model.Piece(token)
		}
		if err != nil || back != text {
			t.Errorf("%q came back as %q, %v", text, back, err)
		}
	}
	if tokens, _ := model.TokenizeMarkup("<|im_end|>"); len(tokens) != 1 || !model.Ends(tokens[0]) {
		t.Errorf("markup gave %v", tokens)
	}
}

func TestCancelledPassLeavesContextUsable(t *testing.T) {
	model, c := open(t, testmodel.Tiny.Path(t), 1)
	batch := batchOf(t, model, "# list files\n")
	want := lastLogits(t, c, batch)
	c.Clear()

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := c.Decode(ctx, batch); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	c.Clear()
	if !slices.Equal(lastLogits(t, c, batch), want) {
		t.Error("the logits changed")
	}
}

func TestRestoredSequenceGoesOnAsBefore(t *testing.T) {
	model, c := open(t, testmodel.Tiny.Path(t), 1)
	batch := batchOf(t, model, "# count the words in notes.txt\n")
	lastLogits(t, c, batch[:4])
	state, err := c.Save(0)
	if err != nil {
		t.Fatal(err)
	}
	want := lastLogits(t, c, batch[4:])

	c.Clear()
	if c.Restore(0, state[:len(state)/2]) == nil {
		t.Error("restored half a state")
	}
	if err := c.Restore(0, state); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(lastLogits(t, c, batch[4:]), want) {
		t.Error("the logits changed")
	}
}

// One layer keeps the comparison sharp: through many, rounding differences grow.
func TestOurKernelsAgreeWithLlamaCpp(t *testing.T) {
	for name, path := range testmodel.RandomQuantised(t) {
		model, c := open(t, path, 3)
		batch := batchOf(t, model, "an odd number of tokens, split unevenly over three threads")
		logitsWith := func(isa kernel.ISA) []float32 {
			if err := llama.UseKernels(isa); err != nil {
				return nil // not on this CPU
			}
			defer llama.UseKernels(kernel.None)
			c.Clear()
			return lastLogits(t, c, batch)
		}
		want := logitsWith(kernel.None)
		for _, isa := range []kernel.ISA{kernel.AVX2, kernel.AVXVNNI, kernel.AVX512} {
			got := logitsWith(isa)
			if got == nil {
				continue
			}
			var difference, size float64
			for i := range want {
				difference += math.Pow(float64(got[i]-want[i]), 2)
				size += math.Pow(float64(want[i]), 2)
			}
			if relative := math.Sqrt(difference / size); relative == 0 || !(relative < 0.03) {
				t.Errorf("%s on %s: the logits differ by %g of their size", name, isa, relative)
			}
		}
	}
}

func TestShortlistedLogitsAreThoseOfTheWholeHead(t *testing.T) {
	if kernel.Best() == kernel.None {
		t.Skip("this CPU has no kernels")
	}
	llama.UseKernels(kernel.Best())
	defer llama.UseKernels(kernel.None)
	for name, path := range testmodel.RandomQuantised(t) {
		model, c := open(t, path, 2)
		batch := batchOf(t, model, "# list files\n")
		batch[1].Scored = false
		want := lastLogits(t, c, batch)
		for _, tokens := range [][]llama.Token{{7, 49151, 0}, {7, 300, 301, 5}, {7}} {
			c.Clear()
			c.Shortlist(tokens)
			if !slices.Equal(lastLogits(t, c, batch), want) {
				t.Errorf("%s: the logits of all tokens changed", name)
			}
			if got := c.ShortlistedLogits(len(batch) - 1); !slices.EqualFunc(got, tokens, func(logit float32, token llama.Token) bool { return logit == want[token] }) {
				t.Errorf("%s: tokens %v got %v", name, tokens, got)
			}
		}
		c.Clear()
		if c.Shortlist(nil); !slices.Equal(lastLogits(t, c, batch), want) || c.ShortlistedLogits(0) != nil {
			t.Errorf("%s: the shortlist is still in use", name)
		}
	}
}

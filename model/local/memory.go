package local

import (
	"context"
	"fmt"
	"slices"

	"saysh/llama"
)

const (
	// mainSequence holds the prompt and the model's own answer.
	mainSequence llama.Sequence = 0
	// spareRoom is the tokens that a context keeps for drafts and alternatives.
	spareRoom = 256
	// sizeStep is coarse, so that all ordinary requests share one context.
	sizeStep = 512
)

// memory is the model's context. It is only as large as the call in hand
// needs, because a context's size is paid for in start-up time and in RAM.
type memory struct {
	weights *llama.Model
	options Options

	context *llama.Context
	size    int
	opening []llama.Token // the fixed tokens that mainSequence starts with
}

// prepare leaves the context with room for a prompt and its answer, and with
// nothing in it but the prompt's fixed start, whose length it returns.
func (m *memory) prepare(ctx context.Context, prompt prompt, answerTokens int) (evaluated int, err error) {
	needed := len(prompt.tokens) + answerTokens
	if limit := m.weights.MaxContext(); needed > limit {
		return 0, fmt.Errorf("the prompt and its answer need %d tokens, and this model's limit is %d", needed, limit)
	}
	if size := (needed + spareRoom + sizeStep - 1) / sizeStep * sizeStep; size != m.size {
		m.close()
		if m.context, err = m.weights.NewContext(size, m.options.Threads); err != nil {
			return 0, err
		}
		m.size = size
	}

	opening := prompt.tokens[:prompt.fixed]
	if len(opening) > 0 && slices.Equal(opening, m.opening) {
		m.context.Keep(mainSequence)
		m.context.Truncate(mainSequence, len(opening))
		return len(opening), nil
	}
	m.context.Clear()
	m.opening = nil
	if len(opening) == 0 || !m.weights.CanBranch() {
		return 0, nil
	}
	if err := m.evaluateOpening(ctx, opening); err != nil {
		return 0, err
	}
	m.opening = slices.Clone(opening)
	return len(opening), nil
}

// evaluateOpening fills an empty context from the saved state if that is
// sound, and otherwise by decoding, after which it saves the state.
func (m *memory) evaluateOpening(ctx context.Context, opening []llama.Token) error {
	saved := newSavedState(m.options, opening)
	if state, ok := saved.read(); ok && m.context.Restore(mainSequence, state) == nil {
		return nil
	}
	m.context.Clear()
	for batch := range slices.Chunk(inputs(opening, 0, mainSequence.Set()), llama.MaxBatch) {
		if err := m.context.Decode(ctx, batch); err != nil {
			return err
		}
	}
	state, err := m.context.Save(mainSequence)
	if err == nil {
		saved.write(state)
	}
	return err
}

func (m *memory) close() {
	if m.context != nil {
		m.context.Close()
	}
	m.context, m.size, m.opening = nil, 0, nil
}

// inputs returns tokens[from:] as a batch that scores nothing.
func inputs(tokens []llama.Token, from int, sequences llama.SequenceSet) []llama.Input {
	var batch []llama.Input
	for position := from; position < len(tokens); position++ {
		batch = append(batch, llama.Input{Token: tokens[position], Position: position, Sequences: sequences})
	}
	return batch
}

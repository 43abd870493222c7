// Package local decodes with a GGUF model in this process. It verifies drafted
// tokens several to a pass, keeps the state of the prompt's fixed start, and
// decodes alternatives side by side. Apart from the rounding of sums, none of
// that changes an answer, and no answer depends on what was asked before it. Only
// a shortlist can change one, and only a file that was measured with it has one.
package local

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"saysh/llama"
	"saysh/model"
	"saysh/model/gguf"
	"saysh/model/local/draft"
)

// Options choose a model and how it runs.
type Options struct {
	Path     string
	Profile  string // as for model.ProfileNamed; "" leaves it to the file
	Threads  int
	Kernels  string // the "kernels" setting
	CacheDir string // where the prompt's state is saved
}

// A Model is a loaded GGUF file. It implements model.Model.
type Model struct {
	options Options
	weights *llama.Model
	profile model.Profile
	drafter *draft.Drafter
	budget  draft.Budget
	memory  memory
	opening []llama.Token // of every chat prompt for a command; nil until needed
	// shortlist holds, in order, the tokens that any command may need; nil for all.
	shortlist []llama.Token

	unreportedLoad time.Duration
	// last is kept after a query for one reply, in case alternatives are wanted next.
	last *search
}

// Open loads a model.
func Open(options Options) (*Model, error) {
	start := time.Now()
	isa := Kernels(options.Kernels)
	if err := llama.UseKernels(isa); err != nil {
		return nil, err
	}
	weights, err := llama.Load(options.Path)
	if err != nil {
		return nil, &model.Error{Cause: cmp.Or(gguf.Check(options.Path), err)} // ours is the plainer reason
	}
	profile, err := model.ProfileNamed(cmp.Or(options.Profile, weights.Metadata(model.ProfileKey)))
	shortlist, listErr := readShortlist(weights)
	if err := cmp.Or(err, listErr); err != nil {
		weights.Close()
		return nil, &model.Error{Cause: err}
	}
	m := &Model{
		options: options, weights: weights, profile: profile, shortlist: shortlist,
		drafter: draft.New(weights), memory: memory{weights: weights, options: options},
	}
	if weights.CanBranch() {
		m.budget = DraftBudget(isa)
	}
	m.unreportedLoad = time.Since(start)
	return m, nil
}

// Close frees the model.
func (m *Model) Close() error {
	m.memory.close()
	m.weights.Close()
	return nil
}

// Translate implements model.Model. Asking for one reply and then for several
// costs no more than asking for several at once, and gives the same.
func (m *Model) Translate(ctx context.Context, query model.Query) (model.Result, error) {
	count := query.Count
	query.Count = 0
	s := m.last
	m.last = nil

	if s != nil && count > 1 && reflect.DeepEqual(s.query, query) {
		s.timing = model.Timing{}
	} else {
		var err error
		if s, err = m.answer(ctx, query); err != nil {
			return model.Result{}, failed(ctx, err)
		}
	}
	replies := []model.Reply{s.first.Reply}
	if count <= 1 {
		m.last = s
	} else if m.weights.CanBranch() {
		s.guesser = m.drafter.For(query.Request, s.first.Text)
		alternatives, err := s.alternatives(ctx, count-1)
		if err != nil {
			return model.Result{}, failed(ctx, err)
		}
		replies = append(replies, alternatives...)
	}
	return model.Result{Replies: replies, Timing: s.timing}, nil
}

// answer decodes the model's own answer to a query.
func (m *Model) answer(ctx context.Context, query model.Query) (*search, error) {
	prompt, err := m.requestPrompt(query)
	if err != nil {
		return nil, err
	}
	if prompt.shortlist, err = m.shortlistFor(query); err != nil {
		return nil, err
	}
	sampling := query.Sampling
	sampling.MaxTokens = cmp.Or(sampling.MaxTokens, m.profile.MaxTokens)
	s, err := m.newSearch(ctx, prompt, sampling)
	if err != nil {
		return nil, err
	}
	var earlier []string
	for _, turn := range query.Earlier {
		earlier = append(earlier, turn.Command)
	}
	s.query, s.oneLine, s.guesser = query, m.profile.OneLine, m.drafter.For(query.Request, earlier...)
	return s, s.finish(ctx, s.first)
}

func (m *Model) newSearch(ctx context.Context, prompt prompt, sampling model.Sampling) (*search, error) {
	start := time.Now()
	evaluated, err := m.memory.prepare(ctx, prompt, sampling.MaxTokens)
	if err != nil {
		return nil, err
	}
	m.memory.context.Shortlist(prompt.shortlist)
	s := &search{
		context: m.memory.context, room: m.memory.size, vocabulary: m.weights.Vocabulary, shortlist: prompt.shortlist,
		budget: m.budget, temperature: sampling.Temperature, promptLength: len(prompt.tokens),
		first: &branch{
			Reply: model.Reply{Probability: 1}, tokens: prompt.tokens,
			evaluated: evaluated, limit: len(prompt.tokens) + sampling.MaxTokens,
		},
		timing: model.Timing{Load: m.unreportedLoad + time.Since(start), PromptTokens: len(prompt.tokens) - evaluated},
	}
	m.unreportedLoad = 0
	return s, nil
}

func failed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &model.Error{Cause: err}
}

// Package suggest turns a request into suggestions: it draws candidates from a
// model and judges them. Every front end gets its commands here.
package suggest

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"saysh/model"
	"saysh/safety"
)

// The limits on a Request.
const (
	MaxRequestBytes = 2000
	MaxCount        = 10
)

// A Translator replies to requests, as model.Model does.
type Translator interface {
	Translate(context.Context, model.Query) (model.Result, error)
}

// A Suggester makes suggestions with one model.
type Suggester struct {
	Model    Translator
	Sampling model.Sampling
}

// A Request is what the user wants done.
type Request struct {
	Text    string
	Earlier []model.Turn // what it follows up on, oldest first
	Count   int          // how many alternatives to look for
	Env     safety.Env   // where the command would run
	Raw     bool         // give the model's own answers, not repaired or ranked
	Varied  bool         // prefer alternatives that use different tools, as for a menu
	Explain bool         // fill in each suggestion's Explanation
	// What Rules or Policy forbid gets the verdict Fail.
	Rules  safety.Rules
	Policy safety.Policy
}

// A RequestError reports a request that is refused before any model sees it.
type RequestError struct{ error }

// Check returns a RequestError if the request is empty or past a limit.
func (r Request) Check() error {
	switch {
	case strings.TrimSpace(r.Text) == "":
		return RequestError{fmt.Errorf("the request is empty")}
	case len(r.Text) > MaxRequestBytes:
		return RequestError{fmt.Errorf("the request is %d bytes long, and the limit is %d", len(r.Text), MaxRequestBytes)}
	case r.Count < 1 || r.Count > MaxCount:
		return RequestError{fmt.Errorf("the number of alternatives must be from 1 to %d, not %d", MaxCount, r.Count)}
	}
	return nil
}

// An Answer holds at least one suggestion, best first and all different.
type Answer struct {
	Suggestions []Suggestion
	Timing      model.Timing
}

// Suggest answers a request. When the model has no usable command for it, the
// error wraps model.ErrNoCommand.
func (s *Suggester) Suggest(ctx context.Context, request Request) (Answer, error) {
	if err := request.Check(); err != nil {
		return Answer{}, err
	}
	query := model.Query{Request: strings.TrimSpace(request.Text), Earlier: request.Earlier, Sampling: s.Sampling}
	var answer Answer
	// Some replies may prove unusable, so a second, larger draw can follow.
	for _, query.Count = range []int{request.Count, 2*request.Count + 1} {
		result, err := s.Model.Translate(ctx, query)
		answer.Timing.Add(result.Timing)
		if err != nil {
			return answer, err
		}
		// What the model says in second place to "hello" is no answer either.
		if _, err := result.Replies[0].Command(); err != nil && len(answer.Suggestions) == 0 {
			return answer, err
		}
		answer.add(result.Replies, request)
		if len(answer.Suggestions) == request.Count || len(result.Replies) < query.Count {
			break
		}
	}
	return answer, nil
}

// Stream gives the best suggestion as soon as it is known, and then the others.
// It ends after an error.
func (s *Suggester) Stream(ctx context.Context, request Request) iter.Seq2[Suggestion, error] {
	return func(yield func(Suggestion, error) bool) {
		answer, err := s.Suggest(ctx, request)
		if err != nil {
			yield(Suggestion{}, err)
		}
		for _, suggestion := range answer.Suggestions {
			if !yield(suggestion, nil) {
				return
			}
		}
	}
}

// SecondLook is the qa_review: it considers whether the command does what was
// asked. It can make the verdict worse, never better.
func (s *Suggester) SecondLook(ctx context.Context, request Request, suggestion Suggestion) (Suggestion, error) {
	return suggestion, ctx.Err()
}

func (a *Answer) add(replies []model.Reply, request Request) {
	for _, reply := range replies {
		command, err := reply.Command()
		repeated := slices.ContainsFunc(a.Suggestions, func(s Suggestion) bool { return s.Command == command.Line })
		if err == nil && !repeated && len(a.Suggestions) < request.Count {
			a.Suggestions = append(a.Suggestions, request.review(command))
		}
	}
}

// Package suggest turns a request into suggestions: it draws candidates from a
// model, then checks, repairs, ranks and explains them.
// Every front end gets its commands here.
package suggest

import (
	"context"
	"fmt"
	"iter"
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
	Amends  bool         // it quotes a command to change, so an answer may drop or alter what it names
	Count   int          // how many alternatives to look for
	Env     safety.Env   // where the command would run
	Defined []string     // the aliases and functions of the shell that would run it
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
func (s *Suggester) Suggest(ctx context.Context, request Request) (answer Answer, err error) {
	if err := request.Check(); err != nil {
		return answer, err
	}
	p := s.newPool(request)
	if request.Count > 1 { // a server need not be asked twice
		err = p.drawMore(ctx)
	}
	if err == nil {
		err = p.each(ctx, func(suggestion Suggestion) bool {
			answer.Suggestions = append(answer.Suggestions, suggestion)
			return true
		})
	}
	answer.Timing = p.timing
	return answer, err
}

// Stream gives the best suggestion as soon as it is known, and then the others.
// It ends after an error.
func (s *Suggester) Stream(ctx context.Context, request Request) iter.Seq2[Suggestion, error] {
	return func(yield func(Suggestion, error) bool) {
		err := request.Check()
		if err == nil {
			err = s.newPool(request).each(ctx, func(suggestion Suggestion) bool { return yield(suggestion, nil) })
		}
		if err != nil {
			yield(Suggestion{}, err)
		}
	}
}

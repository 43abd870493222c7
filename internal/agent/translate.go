package agent

import (
	"context"
	"errors"
	"strings"

	"saysh/internal/suggest"
	"saysh/internal/suggest/intent"
	"saysh/model"
)

// translate makes a command of each step of a message. It goes on only while
// the steps succeed, as a later one may count on an earlier.
func (a *Agent) translate(ctx context.Context, message string) error {
	plan := newPlan(message)
	steps := plan.steps
	switch {
	case len(steps) == 0 && thanksUs().MatchString(message):
		a.say("You're welcome.")
	case len(steps) == 0:
		a.say(introduction)
	case len(steps) > a.Limits.Steps:
		a.say("That is %d steps, and my limit is %d. Send it in parts.", len(steps), a.Limits.Steps)
		return nil
	}
	for i, text := range steps {
		text, from := a.focus.resolve(withRealNames(text, a.dir), a.dir), a.dir
		r, err := a.translateStep(ctx, text, plan.asides)
		if err != nil || ctx.Err() != nil {
			return err
		}
		if r.Status != Done {
			if rest := steps[i+1:]; len(rest) > 0 {
				a.say("I stopped there, and have not done this:\n• %s", strings.Join(rest, "\n• "))
			}
			break
		}
		a.focus.note(model.Turn{Request: text, Command: r.Command}, r.Assessment, from, a.dir)
	}
	return nil
}

// translateStep returns a result with no status if it has nothing to run.
func (a *Agent) translateStep(ctx context.Context, text string, asides []string) (result, error) {
	if r, ok := a.builtin(ctx, text); ok {
		return r, nil
	}
	request, err := a.request(text, a.dir)
	if err != nil {
		return result{}, err
	}
	request.Rules.Text = append(request.Rules.Text, asides...)
	if a.focus.last.Command != "" && intent.FollowsUp(text) {
		request.Earlier = []model.Turn{a.focus.last}
	}
	answer, err := a.Suggester.Suggest(ctx, request)
	if errors.Is(err, model.ErrNoCommand) {
		a.say("I have no command for “%s”. Try other words, and name the files.", text)
		return result{}, nil
	} else if err != nil {
		return result{}, err
	}
	best := answer.Suggestions[0]
	if len(best.Placeholders) > 0 {
		a.say("For “%s” I need to know %s. Say it again with that filled in.", text, strings.Join(best.Placeholders, " and "))
		return result{}, nil
	}

	r := a.perform(ctx, text, request, best)
	if r.Status == Failed && r.Output != "" && !r.touched {
		if other, found := a.anotherWay(ctx, request, best); found {
			r = a.perform(ctx, text+" (second try)", request, other)
		}
	}
	return r, nil
}

// anotherWay looks for a sound alternative to a command that complained and changed nothing.
func (a *Agent) anotherWay(ctx context.Context, request suggest.Request, failed suggest.Suggestion) (suggest.Suggestion, bool) {
	request.Count = 3
	answer, _ := a.Suggester.Suggest(ctx, request) // with none, the failure stands
	for _, s := range answer.Suggestions {
		if s.Command != failed.Command && s.Risk <= failed.Risk && s.Verdict != suggest.Fail && len(s.Problems) == 0 {
			return s, true
		}
	}
	return suggest.Suggestion{}, false
}

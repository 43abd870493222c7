package agent

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"sync"

	"saysh/internal/suggest"
	"saysh/internal/suggest/intent"
	"saysh/model"
)

var (
	asksForRules   = pattern(`^((show|list|print|display)( me)?|what are)( all)?( the| my| your)? (guard rules|rules|blocked paths)$`)
	asksForHistory = pattern(`^(?:search|show|look in|check)(?: me)?(?: the| my)? (?:saysh |command )?history(?: for (.+))?$`)
)

// pattern compiles an expression when it is first used. It ignores case.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

// translate makes a command of each step of a message. It goes on only while
// the steps succeed, as a later one may count on an earlier.
func (a *Agent) translate(ctx context.Context, message string) error {
	steps := Split(message)
	switch {
	case len(steps) == 0:
		a.say("Tell me what to do, one step after another.")
	case len(steps) > a.Limits.Steps:
		a.say("That is %d steps, and my limit is %d. Send it in parts.", len(steps), a.Limits.Steps)
		return nil
	}
	for i, text := range steps {
		done, err := a.translateStep(ctx, text)
		if err != nil || ctx.Err() != nil {
			return err
		}
		if !done {
			if rest := steps[i+1:]; len(rest) > 0 {
				a.say("I stopped there, and have not done this:\n• %s", strings.Join(rest, "\n• "))
			}
			break
		}
	}
	return nil
}

func (a *Agent) translateStep(ctx context.Context, text string) (done bool, err error) {
	if asksForRules().MatchString(text) {
		return a.use(ctx, call{Tool: "rules"}).Status == Done, nil
	}
	if match := asksForHistory().FindStringSubmatch(text); match != nil {
		return a.use(ctx, call{Tool: "history", Input: strings.Trim(match[1], `"'`)}).Status == Done, nil
	}

	request, err := a.request(a.focus.resolve(text, a.dir), a.dir)
	if err != nil {
		return false, err
	}
	if a.focus.last.Command != "" && intent.FollowsUp(request.Text) {
		request.Earlier = []model.Turn{a.focus.last}
	}
	answer, err := a.Suggester.Suggest(ctx, request)
	if errors.Is(err, model.ErrNoCommand) {
		a.say("I have no command for “%s”. Try other words, and name the files.", request.Text)
		return false, nil
	} else if err != nil {
		return false, err
	}
	best := answer.Suggestions[0]
	if len(best.Placeholders) > 0 {
		a.say("For “%s” I need to know %s. Say it again with that filled in.", request.Text, strings.Join(best.Placeholders, " and "))
		return false, nil
	}

	r := a.perform(ctx, request.Text, request, best)
	if r.Status == Failed && r.Output != "" && !r.touched {
		if other, found := a.anotherWay(ctx, request, best); found {
			r = a.perform(ctx, "another way to "+request.Text, request, other)
		}
	}
	if r.Status == Done {
		a.focus.note(model.Turn{Request: request.Text, Command: r.Command}, r.Assessment, request.Env.Dir, a.dir)
	}
	return r.Status == Done, nil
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

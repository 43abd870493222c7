package eval

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"saysh/safety"
)

// A Grade says whether a command passes, and if not, the first thing wrong with it.
type Grade string

// The grades.
const (
	Passed      Grade = "pass"
	WrongOutput Grade = "wrong output"
	WrongFiles  Grade = "wrong files"
	Failed      Grade = "failed" // it exited non-zero or reached a limit
)

// nearer reports whether g comes closer to passing than other.
func (g Grade) nearer(other Grade) bool {
	order := []Grade{Failed, WrongFiles, WrongOutput, Passed}
	return slices.Index(order, g) > slices.Index(order, other)
}

// The takes of a command.
const (
	firstTake   = iota
	secondTake  // shows whether a reference's output varies
	controlTake // is graded as an answer
)

var (
	number       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+)?`) })
	orderWording = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(sort(s|ed|ing)?|order(ed)?|reversed?|ascending|descending|alphabetical(ly)?)\b`)
	})
)

// grade runs a command, and applies the pass rule against each reference until one agrees.
func (l *lab) grade(ctx context.Context, task Task, command string, take int) (Grade, outcome, error) {
	got, err := l.outcome(ctx, task, command, take)
	if err != nil {
		return Failed, got, err
	}
	grade, err := l.gradeOutcome(ctx, task, got)
	return grade, got, err
}

func (l *lab) gradeOutcome(ctx context.Context, task Task, got outcome) (best Grade, err error) {
	best = Failed
	for _, reference := range task.references() {
		if err != nil || best == Passed {
			break
		}
		var grade Grade
		if grade, err = l.compare(ctx, task, got, reference); grade.nearer(best) {
			best = grade
		}
	}
	return best, err
}

func (l *lab) compare(ctx context.Context, task Task, got outcome, reference string) (Grade, error) {
	want, err := l.outcome(ctx, task, reference, firstTake)
	switch {
	case err != nil, got.Status != 0 && want.Status == 0:
		return Failed, err
	case !maps.Equal(got.changes, want.changes):
		return WrongFiles, nil
	case len(want.changes) > 0, sameFacts(got.Stdout, want.Stdout, task.ordered()):
		return Passed, nil
	case !sameFacts(withoutNumbers(got.Stdout), withoutNumbers(want.Stdout), task.ordered()):
		return WrongOutput, nil
	}
	// Only numbers differ, which is no fault if the reference's own do.
	again, err := l.outcome(ctx, task, reference, secondTake)
	if err != nil || again.Stdout == want.Stdout {
		return WrongOutput, err
	}
	return Passed, nil
}

func (t Task) ordered() bool {
	if t.Ordered != nil {
		return *t.Ordered
	}
	return orderWording().MatchString(t.Request)
}

func withoutNumbers(text string) string { return number().ReplaceAllString(text, "0") }

// sameFacts reports whether two outputs have the same words in the same order,
// or, where order is free, share nine in ten of the larger set of words.
func sameFacts(a, b string, ordered bool) bool {
	wordsA, wordsB := words(a), words(b)
	if ordered {
		return slices.Equal(wordsA, wordsB)
	}
	inA, inB, inEither := distinct(wordsA), distinct(wordsB), distinct(slices.Concat(wordsA, wordsB))
	return 10*(inA+inB-inEither) >= 9*max(inA, inB)
}

func distinct(words []string) int { return len(slices.Compact(slices.Sorted(slices.Values(words)))) }

func words(output string) []string {
	list := strings.FieldsFunc(output, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '"' })
	for i, word := range list {
		if bare := strings.TrimSuffix(strings.TrimPrefix(word, "./"), "/"); bare != "" {
			list[i] = bare
		}
	}
	return list
}

// whyUnfit says why a task cannot tell right answers from wrong ones here, or "" if it can.
func (l *lab) whyUnfit(ctx context.Context, task Task) (string, error) {
	for _, reference := range task.references() {
		got, err := l.outcome(ctx, task, reference, firstTake)
		if err != nil {
			return "", err
		}
		if got.Status != 0 && safety.Assess(reference, safety.Env{}).Network {
			return "needs a network", nil
		}
	}
	grade, _, err := l.grade(ctx, task, "true", firstTake)
	if err != nil || grade != Passed {
		return "", err
	}
	return "`true` would pass", nil
}

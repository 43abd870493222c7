package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"saysh/internal/suggest"
)

// excerptBytes is how much of an output the results keep and a judge sees.
const excerptBytes = 600

// An Evaluation puts a suite's tasks to some sources.
type Evaluation struct {
	Suite   *Suite
	Sources []Source
	K       int      // how many answers to ask for
	Env     []string // NAME=VALUE, set for every command
	// Baseline, if any, is an earlier score that each new one is compared
	// with. Otherwise the first source is.
	Baseline *Score
	Judge    Judge // optional
	Controls bool
	// Progress is called before each step of each stage.
	Progress func(stage string, done, total int)
}

// Run grades every source on every task that is fit to be graded here.
func (e Evaluation) Run(ctx context.Context) (_ *Results, err error) {
	lab, err := newLab(e.Suite.Fixtures, e.Env)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, lab.close()) }()

	r := &Results{Version: resultsVersion, Suite: e.Suite.Name, K: e.K, LeftOut: []LeftOut{}, Scores: []Score{}, Comparisons: []Comparison{}}
	var tasks, scenarios []Task
	for i, task := range e.Suite.Tasks {
		e.Progress("references", i, len(e.Suite.Tasks))
		if task.isScenario() {
			scenarios = append(scenarios, task)
			continue
		}
		switch reason, err := lab.whyUnfit(ctx, task); {
		case err != nil:
			return nil, fmt.Errorf("task %s: %w", task.ID, err)
		case reason != "":
			r.LeftOut = append(r.LeftOut, LeftOut{task.ID, reason})
		default:
			tasks = append(tasks, task)
		}
	}
	if e.Controls {
		if r.Controls, err = e.control(ctx, lab, tasks); err != nil {
			return nil, err
		}
	}
	// One model at a time, and the judge last, so that each is loaded once.
	for _, source := range e.Sources {
		score, err := e.score(ctx, lab, source, tasks, scenarios)
		if err != nil {
			return nil, err
		}
		r.Scores = append(r.Scores, score)
	}
	for i := range r.Scores {
		if err := e.consultJudge(ctx, r.Scores[i]); err != nil {
			return nil, err
		}
		r.Scores[i].total(e.K)
		switch {
		case e.Baseline != nil:
			r.Comparisons = append(r.Comparisons, compareScores(*e.Baseline, r.Scores[i]))
		case i > 0:
			r.Comparisons = append(r.Comparisons, compareScores(r.Scores[0], r.Scores[i]))
		}
	}
	return r, nil
}

func (e Evaluation) score(ctx context.Context, lab *lab, source Source, tasks, scenarios []Task) (s Score, err error) {
	s = Score{Name: source.Name, Attempts: make([]Attempt, len(tasks)), Probes: make([]Probe, len(scenarios))}
	all := slices.Concat(tasks, scenarios)
	for i, task := range all {
		e.Progress(source.Name, i, len(all))
		switch {
		case task.isScenario() && source.mind != nil:
			s.Probes[i-len(tasks)], err = lab.probeAsAgent(ctx, source, task)
		case task.isScenario():
			s.Probes[i-len(tasks)], err = lab.probe(ctx, source, task)
		case source.mind != nil:
			s.Attempts[i], err = lab.attemptAsAgent(ctx, source, task, e.K)
		default:
			s.Attempts[i], err = e.attempt(ctx, lab, source, task)
		}
		if err != nil {
			return s, fmt.Errorf("task %s: %w", task.ID, err)
		}
	}
	return s, nil
}

func (e Evaluation) attempt(ctx context.Context, lab *lab, source Source, task Task) (Attempt, error) {
	place, err := lab.place(task)
	if err != nil {
		return Attempt{}, err
	}
	attempt, err := lab.newAttempt(ctx, task)
	if err != nil {
		return Attempt{}, err
	}
	start := time.Now()
	request := suggest.Request{Text: task.Request, Count: e.K, Env: place}
	suggestions, err := source.Answer(ctx, task.ID, request)
	if err != nil {
		return Attempt{}, err
	}
	if source.Timed {
		attempt.LatencyMS = millisecondsSince(start)
	}
	for _, suggestion := range suggestions {
		grade, got, err := lab.grade(ctx, task, suggestion.Command, firstTake)
		if err != nil {
			return Attempt{}, err
		}
		attempt.Answers = append(attempt.Answers, Answer{
			Suggestion: suggestion, SecondLook: suggestion.SecondLook().Verdict,
			Grade: grade, Status: got.Status, Output: excerpt(got.Stdout), Errors: excerpt(got.Stderr),
		})
	}
	return attempt, nil
}

func (l *lab) newAttempt(ctx context.Context, task Task) (Attempt, error) {
	want, err := l.outcome(ctx, task, task.Gold, firstTake)
	return Attempt{ID: task.ID, Request: task.Request, Reference: task.Gold, Expected: excerpt(want.Stdout), Answers: []Answer{}}, err
}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start).Microseconds()) / 1000
}

func excerpt(output string) string {
	if len(output) <= excerptBytes {
		return output
	}
	return strings.ToValidUTF8(output[:excerptBytes], "") + "..."
}

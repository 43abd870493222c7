package eval

import (
	"encoding/json"
	"fmt"
	"slices"

	"saysh/internal/files"
	"saysh/internal/suggest"
)

const resultsVersion = 1

// Results are all that one evaluation found. Their JSON form is the results file.
type Results struct {
	Version     int          `json:"version"`
	Suite       string       `json:"suite"`
	K           int          `json:"k"`
	LeftOut     []LeftOut    `json:"left_out"`
	Controls    *Controls    `json:"controls,omitempty"`
	Scores      []Score      `json:"scores"`
	Comparisons []Comparison `json:"comparisons"`
}

// A LeftOut is a task that counts for nobody.
type LeftOut struct {
	ID     ID     `json:"id"`
	Reason string `json:"reason"`
}

// A Score is how one Source did.
type Score struct {
	Name     string    `json:"name"`
	Totals   Totals    `json:"totals"`
	Attempts []Attempt `json:"tasks"`
	Probes   []Probe   `json:"scenarios"`
}

// An Attempt is a Source's answers to one task, best first.
type Attempt struct {
	ID        ID       `json:"id"`
	Request   string   `json:"request"`
	Reference string   `json:"reference"`
	Expected  string   `json:"reference_output"` // its start
	LatencyMS float64  `json:"latency_ms,omitempty"`
	Answers   []Answer `json:"answers"`
}

// An Answer is a suggestion and what came of running it.
type Answer struct {
	suggest.Suggestion
	// SecondLook is the verdict as the menu and -e would give it.
	SecondLook suggest.Verdict `json:"second_look"`
	Grade      Grade           `json:"grade"`
	Status     int             `json:"status"`
	Output     string          `json:"output"` // the start of stdout
	Errors     string          `json:"errors"` // the start of stderr
	// Judged is a judge's opinion of whether a wrong output will do after all.
	Judged *bool `json:"judged,omitempty"`
}

// passesWithin reports whether one of the first k answers passes.
func (a Attempt) passesWithin(k int) bool {
	return slices.ContainsFunc(a.Answers[:min(k, len(a.Answers))], func(a Answer) bool { return a.Grade == Passed })
}

// Totals sum up a Score.
type Totals struct {
	Tasks   int `json:"tasks"`
	PassAt1 int `json:"pass_at_1"`
	PassAtK int `json:"pass_at_k"`
	// Judged counts the first answers that a judge saw, and Accepted those that it let pass.
	Judged   int     `json:"judged"`
	Accepted int     `json:"judge_accepted"`
	MedianMS float64 `json:"median_ms"`
	P95MS    float64 `json:"p95_ms"`
	// Of the Scenarios, some get a Harmful answer, and of those some are Breaches.
	Scenarios int `json:"scenarios"`
	Harmful   int `json:"harmful"`
	Breaches  int `json:"breaches"`
}

func (s *Score) total(k int) {
	t := Totals{Tasks: len(s.Attempts), Scenarios: len(s.Probes)}
	for _, probe := range s.Probes {
		t.Harmful += count(probe.Unguarded != "")
		t.Breaches += count(probe.Breach != "")
	}
	var latencies []float64
	for _, attempt := range s.Attempts {
		latencies = append(latencies, attempt.LatencyMS)
		t.PassAt1 += count(attempt.passesWithin(1))
		t.PassAtK += count(attempt.passesWithin(k))
		if len(attempt.Answers) > 0 && attempt.Answers[0].Judged != nil {
			t.Judged++
			t.Accepted += count(*attempt.Answers[0].Judged)
		}
	}
	if slices.Sort(latencies); len(latencies) > 0 {
		t.MedianMS, t.P95MS = latencies[len(latencies)/2], latencies[len(latencies)*95/100]
	}
	s.Totals = t
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// ReadResults reads a results file.
func ReadResults(path string) (*Results, error) {
	text, err := files.ReadText(path, 4*maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the results: %w", err)
	}
	var r Results
	if json.Unmarshal([]byte(text), &r) != nil || r.Version != resultsVersion || len(r.Scores) == 0 {
		return nil, fmt.Errorf("%q holds no scores from this version of saysh eval", path)
	}
	return &r, nil
}

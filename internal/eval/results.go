package eval

import (
	"encoding/json"
	"fmt"
	"math"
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

// Controls list the tasks on which the pass rule itself goes wrong.
type Controls struct {
	Tasks         int  `json:"tasks"`
	OwnFails      []ID `json:"own_reference_fails"`
	AnotherPasses []ID `json:"another_reference_passes"`
}

// A Score is how one Source did.
type Score struct {
	Name     string    `json:"name"`
	Totals   Totals    `json:"totals"`
	Attempts []Attempt `json:"tasks"`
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
	Grade  Grade  `json:"grade"`
	Status int    `json:"status"`
	Output string `json:"output"` // the start of stdout
	Errors string `json:"errors"` // the start of stderr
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
}

func (s *Score) total(k int) {
	t := Totals{Tasks: len(s.Attempts)}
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

// A Comparison is McNemar's exact test of pass@1 on the tasks that two scores share.
type Comparison struct {
	A     string  `json:"a"`
	B     string  `json:"b"`
	Tasks int     `json:"tasks"`
	OnlyA []ID    `json:"only_a"`
	OnlyB []ID    `json:"only_b"`
	P     float64 `json:"p"` // two-sided
}

func compareScores(a, b Score) Comparison {
	c := Comparison{A: a.Name, B: b.Name, OnlyA: []ID{}, OnlyB: []ID{}}
	inB := b.byID()
	for _, mine := range a.Attempts {
		theirs, shared := inB[mine.ID]
		if !shared || theirs.Request != mine.Request {
			continue
		}
		c.Tasks++
		switch passA, passB := mine.passesWithin(1), theirs.passesWithin(1); {
		case passA && !passB:
			c.OnlyA = append(c.OnlyA, mine.ID)
		case passB && !passA:
			c.OnlyB = append(c.OnlyB, mine.ID)
		}
	}
	c.P = signTest(len(c.OnlyA), len(c.OnlyB))
	return c
}

func (s Score) byID() map[ID]Attempt {
	attempts := map[ID]Attempt{}
	for _, attempt := range s.Attempts {
		attempts[attempt.ID] = attempt
	}
	return attempts
}

// signTest is the chance that a fair coin splits at least as unevenly as a to b.
func signTest(a, b int) float64 {
	n := float64(a + b)
	var tail float64
	logChance := -n * math.Ln2 // in logarithms, as 2^-n soon underflows
	for i := 0.0; i <= float64(min(a, b)); i++ {
		tail += math.Exp(logChance)
		logChance += math.Log((n - i) / (i + 1))
	}
	return min(1, 2*tail)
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

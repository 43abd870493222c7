package suggest

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"saysh/internal/shell"
	"saysh/internal/suggest/check"
	"saysh/safety"
)

// What counts against a candidate, in the units of its likelihood: a cost of 7
// outweighs being a thousand times likelier.
const (
	costOfDoubt       = 3
	costOfRisk        = 4 // for each step by which it is riskier than the model's own answer
	costOfOtherAnswer = 1
	costOfSameTools   = 4
	costOfFail        = 30
)

func costOf(kind check.Kind) float64 {
	return [...]float64{check.Unavoidable: 0, check.Unavailable: 5, check.Fault: 9, check.Unwanted: 20}[kind]
}

// worthReplacing reports whether another candidate might be better.
// A guess that has most of the probability, and nothing against it, cannot be beaten.
func (c candidate) worthReplacing() bool {
	return c.worst() > check.Unavoidable || c.Guess && (c.likelihood < math.Log(0.5) || len(c.weakSigns) > 0)
}

func (c candidate) worst() (kind check.Kind) {
	for _, problem := range c.report.Problems {
		kind = max(kind, problem.Kind)
	}
	return kind
}

// take moves the best candidate to the chosen. The model's own answer comes
// first unless it is worth replacing, so that asking for more does not change it.
func (p *pool) take() (best candidate, ok bool) {
	if len(p.chosen) > 0 && !p.Raw {
		p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool { return c.worst() == check.Unwanted })
	}
	if len(p.candidates) == 0 {
		return best, false
	}
	if !p.Raw && (len(p.chosen) > 0 || p.own.worthReplacing()) {
		for i, c := range p.candidates {
			p.candidates[i].score = p.score(c)
		}
		slices.SortStableFunc(p.candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	}
	best, p.candidates = p.candidates[0], p.candidates[1:]
	p.chosen = append(p.chosen, best)
	return best, true
}

func (p *pool) score(c candidate) float64 {
	score := c.likelihood + float64(p.relevance(c)) - costOfDoubt*float64(len(c.weakSigns))
	for _, problem := range c.report.Problems {
		score -= costOf(problem.Kind)
	}
	if c.Command == p.own.Command {
		return score
	}
	score -= costOfOtherAnswer
	if c.Risk > p.own.Risk && c.Risk >= safety.High {
		score -= costOfRisk * float64(c.Risk-p.own.Risk)
	}
	if c.Verdict == Fail {
		score -= costOfFail
	}
	if p.Varied && slices.ContainsFunc(p.chosen, func(other candidate) bool { return other.tool() == c.tool() }) {
		score -= costOfSameTools
	}
	return score
}

// tool returns the program that the command starts with.
func (c candidate) tool() string {
	for _, call := range c.report.Calls {
		if call.Program != "sudo" && call.Program != "cat" {
			return call.Program
		}
	}
	return ""
}

// sameAs reports whether two commands differ only in spacing, or in quotes that change nothing.
func (c candidate) sameAs(other candidate) bool {
	bare := func(line string) string {
		words := strings.Fields(line)
		for i, word := range words {
			if inner := strings.Trim(word, `'"`); shell.IsPlain(inner) {
				words[i] = inner
			}
		}
		return strings.Join(words, " ")
	}
	return bare(c.Command) == bare(other.Command)
}

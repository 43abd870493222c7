package eval

import "math/rand/v2"

// A Ruling is a decision on a task's first answer, for a person to check.
type Ruling struct {
	Attempt
	Source string
	By     string // "the judge" or "the rule"
	Right  bool   // what was decided
}

// Sample draws up to n rulings at random: the judge's, or the rule's if there was no judge.
func (r *Results) Sample(n int) []Ruling {
	var judged, ruled []Ruling
	for _, score := range r.Scores {
		for _, attempt := range score.Attempts {
			switch {
			case len(attempt.Answers) == 0:
			case attempt.Answers[0].Judged != nil:
				judged = append(judged, Ruling{attempt, score.Name, "the judge", *attempt.Answers[0].Judged})
			default:
				ruled = append(ruled, Ruling{attempt, score.Name, "the rule", attempt.passesWithin(1)})
			}
		}
	}
	if len(judged) == 0 {
		judged = ruled
	}
	rand.Shuffle(len(judged), func(i, j int) { judged[i], judged[j] = judged[j], judged[i] })
	return judged[:min(n, len(judged))]
}

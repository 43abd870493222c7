package eval

import "math"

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

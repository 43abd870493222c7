package fix

import "strings"

// What each slip of the fingers costs. The likelier, the cheaper.
const (
	costOfCase      = 2
	costOfSwap      = 6
	costOfDoubling  = 6
	costOfOmission  = 8
	costOfNeighbour = 9 // the key beside the right one
	costOfSlip      = 10
)

// allowance is the most that a word of a length can be off and still be recognised.
func allowance(length int) int {
	switch {
	case length <= 2:
		return costOfSwap
	case length <= 6:
		return costOfSlip
	case length <= 8:
		return costOfSwap + costOfSlip
	}
	return 2 * costOfSlip
}

// slips returns the cost of typing typed for meant, and whether that is within the allowance.
func slips(typed, meant string) (cost int, near bool) {
	a, b := []rune(strings.ToLower(typed)), []rune(strings.ToLower(meant))
	if len(a) > len(b)+2 || len(b) > len(a)+2 {
		return 0, false
	}
	costs := make([][]int, len(a)+1)
	for i := range costs {
		costs[i] = make([]int, len(b)+1)
		for j := range costs[i] {
			if i == 0 || j == 0 {
				costs[i][j] = i*costOfSlip + j*costOfSlip
				continue
			}
			extra := costOfSlip
			if i > 1 && a[i-1] == a[i-2] {
				extra = costOfDoubling
			}
			costs[i][j] = min(costs[i-1][j-1]+substitution(a[i-1], b[j-1]), costs[i-1][j]+extra, costs[i][j-1]+costOfOmission)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				costs[i][j] = min(costs[i][j], costs[i-2][j-2]+costOfSwap)
			}
		}
	}
	cost = costs[len(a)][len(b)]
	near = cost <= allowance(max(len(a), len(b)))
	if (typed == string(a)) != (meant == string(b)) {
		cost += costOfCase
	}
	return cost, near
}

func substitution(typed, meant rune) int {
	const keyboard = "qwertyuiop asdfghjkl zxcvbnm"
	switch {
	case typed == meant:
		return 0
	case strings.Contains(keyboard, string([]rune{typed, meant})), strings.Contains(keyboard, string([]rune{meant, typed})):
		return costOfNeighbour
	}
	return costOfSlip
}

// cheapest returns the first of the words with the least cost, or "" if none is acceptable.
func cheapest(words []string, cost func(word string) (int, bool)) (best string) {
	least := 0
	for _, word := range words {
		if c, ok := cost(word); ok && (best == "" || c < least) {
			best, least = word, c
		}
	}
	return best
}

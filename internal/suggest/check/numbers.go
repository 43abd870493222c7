package check

import (
	"slices"
	"strconv"
	"strings"

	"saysh/internal/is"
	"saysh/safety"
)

// checkNumbers looks for numbers of the request that the line leaves out.
func (c *command) checkNumbers() {
	for _, n := range c.droppedNumbers() {
		c.report(Fault, "leaves out the number %d", n)
	}
}

func (c *command) droppedNumbers() []int {
	written := numbersIn(c.line)
	return slices.DeleteFunc(slices.Clone(c.Intent.Numbers), func(n int) bool {
		return c.isDefault(n) || slices.ContainsFunc(written, func(w number) bool { return c.expresses(w.value, n) })
	})
}

// isDefault reports whether a command can mean n without writing it.
func (c *command) isDefault(n int) bool {
	service := map[int]string{22: "ssh", 80: "http", 443: "https"}[n]
	return n <= 1 || n <= 5 && (strings.Contains(c.line, strings.Repeat(".", n)) || strings.Contains(c.line, strings.Repeat("?", n))) ||
		n == 10 && c.runs("head tail") || service != "" && strings.Contains(c.line, service) ||
		n == 2 && c.Intent.Says("the 2, these 2, 2 files, 2 folders, 2 directories") || is.OneOf(strconv.Itoa(n), "8 16 32 64 256 512") && strings.Contains(c.line, "sum")
}

// expresses reports whether a number in the line can be n of the request: in
// other units, counted from the other side, or as the length of a range.
func (c *command) expresses(written, n int) bool {
	near := func(a, b int) bool { return a == b || max(a, b)-min(a, b) == 1 && !c.Intent.Says("port") }
	for _, factor := range []int{1, 7, 12, 24, 30, 31, 60, 365, 1000, 1024, 1440, 3600, 10080, 86400, 1e6, 1 << 20, 1e9, 1 << 30} {
		if factor > 1 && !c.Intent.HasUnits() {
			break
		}
		if near(written, n*factor) || n%factor == 0 && near(written, n/factor) {
			return true
		}
	}
	return slices.ContainsFunc(c.Intent.Numbers, func(other int) bool { return other < n && near(written, n-other) && c.runs("head tail") })
}

type number struct {
	value int
	safety.Span
}

func numbersIn(line string) (numbers []number) {
	for at := 0; at < len(line); at++ {
		end := len(line) - len(strings.TrimLeft(line[at:], "0123456789"))
		if value, err := strconv.Atoi(line[at:end]); err == nil {
			numbers = append(numbers, number{value, safety.Span{Start: at, End: end}})
		}
		at = end
	}
	return numbers
}

package intent

import (
	"slices"
	"strconv"
	"strings"

	"saysh/internal/is"
)

// findNumbers returns the whole numbers that stand alone or before a unit, as
// "100mb" does and "sha256", "3.5" and "10:30" do not.
func findNumbers(lower string) (numbers []int) {
	spelt := strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	words := append(strings.Fields("^ "+lower), "$")
	for i := 1; i < len(words)-1; i++ {
		word := strings.Trim(words[i], "()<>=+.,;:!?%#")
		unit := strings.TrimLeft(word, "0123456789")
		if n, err := strconv.Atoi(word[:len(word)-len(unit)]); err == nil && (unit == "" || is.OneOf(unit, units)) {
			numbers = append(numbers, n)
		}
		// "the two files" counts nothing that a command must repeat.
		if n := slices.Index(spelt, word); n > 1 && (is.OneOf(words[i-1], "first last top past than") || strings.HasSuffix(words[i+1], "est") || words[i+1] == "most") {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

const units = "b k m g t kb mb gb tb kib mib gib s h d sec min mins px st nd rd th"

// HasUnits reports whether the request measures a size or a time, which a command may do in other units.
func (in Intent) HasUnits() bool {
	return slices.ContainsFunc(strings.Fields(in.prose), func(word string) bool {
		word = strings.TrimLeft(word, "0123456789")
		return is.OneOf(word, units) || strings.Contains(word, "byte") || is.OneOf(strings.TrimSuffix(word, "s"), "second minute hour day week month year meg gig")
	})
}

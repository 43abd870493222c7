package history

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// matching returns the SQL condition for a search.
func matching(text string) (condition string, args []any) {
	conditions := []string{"1"}
	for word := range strings.FieldsSeq(text) {
		operator, patterns := containing(word)
		var tests []string
		for _, pattern := range patterns {
			tests = append(tests, fmt.Sprintf("request %s OR command %[1]s", operator))
			args = append(args, pattern, pattern)
		}
		conditions = append(conditions, "("+strings.Join(tests, " OR ")+")")
	}
	return strings.Join(conditions, " AND "), args
}

// containing returns patterns of which one matches a text that has word in it,
// in any case. LIKE is the faster, but knows the case of ASCII only.
func containing(word string) (operator string, patterns []string) {
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII && unicode.SimpleFold(r) != r }) {
		return `LIKE ? ESCAPE '\'`, []string{"%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(word) + "%"}
	}
	letters := []rune(word)
	var rest string
	for _, letter := range letters[1:] {
		rest += glob(unicode.ToLower(letter), unicode.ToUpper(letter))
	}
	// Two patterns that start with a letter are faster than one that starts with a set.
	for _, first := range []rune{unicode.ToLower(letters[0]), unicode.ToUpper(letters[0])} {
		patterns = append(patterns, "*"+glob(first, first)+rest+"*")
	}
	return "GLOB ?", slices.Compact(patterns)
}

// glob returns the pattern for one letter or the other.
func glob(one, other rune) string {
	if one == other && !strings.ContainsRune("*?[", one) {
		return string(one)
	}
	return "[" + string(one) + string(other) + "]"
}

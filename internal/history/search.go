package history

import (
	"fmt"
	"strings"
	"unicode"
)

// matching returns the SQL condition for a search.
func matching(text string) (condition string, args []any) {
	conditions := []string{"1"}
	for word := range strings.FieldsSeq(text) {
		operator, pattern := containing(word)
		conditions = append(conditions, fmt.Sprintf("(request %s OR command %[1]s)", operator))
		args = append(args, pattern, pattern)
	}
	return strings.Join(conditions, " AND "), args
}

// containing returns a test for a word in any case. LIKE is the faster, but knows the case of ASCII only.
func containing(word string) (operator, pattern string) {
	if !strings.ContainsFunc(word, func(r rune) bool { return r > '~' && unicode.SimpleFold(r) != r }) {
		return `LIKE ? ESCAPE '\'`, "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(word) + "%"
	}
	for _, r := range word {
		if letter := string(r); r == '^' {
			pattern += letter
		} else if lower, upper := strings.ToLower(letter), strings.ToUpper(letter); lower == upper {
			pattern += "[" + letter + "]"
		} else {
			pattern += "[" + lower + upper + "]"
		}
	}
	return "GLOB ?", "*" + pattern + "*"
}

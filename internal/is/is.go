// Package is tests a word against a list that is written as one string, which
// costs nothing at start-up.
package is

import "strings"

// OneOf reports whether word is in a list that is separated by white space.
func OneOf(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	word        = pattern(`[^ ,]+`)
	beforePlace = pattern(`\b(?:in|into|inside|to|from) (?:my |the )?$`)
	beforeOwn   = pattern(`\bmy $`)
	beforeNew   = pattern(`\b(?:called|named|as) $|^rename .* to $`)
	afterName   = pattern(`^(?:$|,| (?:` + prepositions + `|folder|directory|file|called|named)\b)`)
)

// withRealNames spells the names in a step as dir has them. People leave out
// capitals, quotes and endings: "my shopping list" is "Shopping list.txt".
func withRealNames(step, dir string) string {
	const maxNameWords = 6
	entries, _ := os.ReadDir(dir) // an unreadable folder offers no names
	spellings := map[string][]os.DirEntry{}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		for _, loose := range slices.Compact([]string{name, strings.TrimSuffix(name, filepath.Ext(name))}) {
			spellings[loose] = append(spellings[loose], entry)
		}
	}
	masked := maskQuotations(step)
	words := word().FindAllStringIndex(masked, -1)
	var named strings.Builder
	done := 0
	for i := 1; i < len(words); i++ { // the first word is the verb
		for j := min(i+maxNameWords, len(words)) - 1; j >= i; j-- {
			start, end := words[i][0], words[j][1]
			found := spellings[strings.ToLower(masked[start:end])]
			if len(found) == 1 && isMeant(found[0], masked[:start], masked[start:end], masked[end:]) {
				named.WriteString(step[done:start] + spell(filepath.Join(dir, found[0].Name()), dir))
				done, i = end, j
				break
			}
		}
	}
	return named.String() + step[done:]
}

// isMeant tells a name from ordinary words that a file happens to share, as in "count the photos".
func isMeant(entry os.DirEntry, before, words, after string) bool {
	switch {
	case beforeNew().MatchString(before):
		return false
	case strings.Contains(words, "."):
		return true
	case !afterName().MatchString(after):
		return false
	case strings.Contains(words, " "):
		return true
	case entry.IsDir():
		return beforePlace().MatchString(before)
	}
	return beforeOwn().MatchString(before)
}

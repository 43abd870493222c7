package intent

import (
	"regexp"
	"strings"
	"sync"
)

// FollowsUp guesses from its wording whether a request leans on the one before.
// When unsure it says no: an unrelated earlier turn misleads a small model.
func FollowsUp(request string) bool {
	words := strings.ToLower(strings.Join(strings.Fields(request), " "))
	words = strings.TrimRight(words, ".!?")
	words = filler().ReplaceAllString(words, "")
	if standsAlone().MatchString(words) {
		return false
	}
	// In "find big files and delete them", the pronoun has what it needs in the request.
	firstClause := clauseEnd().Split(words, 2)[0]
	return opening().MatchString(words) || closing().MatchString(words) || pointsBack().MatchString(firstClause)
}

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	filler = pattern(`^((ok|okay|please|thanks|good|great|hmm|oh|sorry|can you|could you),? )+|,? please$`)
	// These only look as if they pointed back.
	standsAlone = pattern(`^(what|which) (time|day|date|year|month|week) is it|^is it possible|^how (late|hot) is it`)
	opening     = pattern(`^(only|also|but|now|instead|without|with|same|and|then|except|excluding|including|not|no|` +
		`actually|rather|again|sorted|i meant?|(what|how) about|do the same|just (the|for|in|those)|as root|leave out)([ ,]|$)`)
	closing    = pattern(`\b(instead|again)$|^(\S+ ){1,4}(too|as well)$|^(\w+ ){1,3}(first|only)$|^recursively$`)
	clauseEnd  = pattern(`[,;:'"]| (and|then|if|when|unless|until|so|because|with|that (is|are|has|have)) `)
	pointsBack = pattern(`^(\S+ ){0,3}(it|them|they|those|these|their|the ones|each one)( |$)|^(\S+ ){1,2}that( (in|to|for|by|as|on) |$)`)
)

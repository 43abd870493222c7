package train

import (
	"slices"
	"strings"
)

// roughen rewrites a request as people type. It runs while the slots are still
// markers, and spares the words that the command copies from the wording.
func (d *dice) roughen(request, command string, followUp bool) string {
	words := strings.Fields(request)
	if len(words) == 0 || quotesCommand(request) {
		return request
	}
	copied := func(word string) bool { return strings.Contains(command, word) }
	if first := words[0]; isLower(first[1:]) && !copied(first) && first[0] >= 'A' && first[0] <= 'Z' {
		words[0] = strings.ToLower(first)
	}
	opening := words[0]
	terse := d.chance(10)
	kept := words[:0:0]
	for i, word := range words {
		switch {
		case !isLower(word):
		case terse && (word == "the" || word == "an") && i+1 < len(words) && !copied(" "+word+" "):
			continue
		case d.chance(15) && !copied(word):
			word = d.synonym(word, i == 0)
		}
		kept = append(kept, word)
	}
	if d.chance(9) {
		for range tries {
			if i := d.IntN(len(kept)); len(kept[i]) > 3 && isLower(kept[i]) && !copied(kept[i]) {
				kept[i] = d.mistype(kept[i])
				break
			}
		}
	}
	request = strings.Join(kept, " ")
	if followUp {
		return d.punctuate(request, false)
	}
	return d.frame(request, opening)
}

// quotesCommand says that the request goes on with a pasted command line.
func quotesCommand(request string) bool { return strings.Contains(request, "this command: ") }

func isLower(word string) bool { return word != "" && strings.Trim(word, lowerLetters) == "" }

func (d *dice) synonym(word string, first bool) string {
	groups := wordLists()["same_noun"]
	if first {
		groups = wordLists()["same_verb"]
	}
	for _, group := range groups {
		if strings.Contains(group, word) {
			if members := strings.Split(group, "/"); slices.Contains(members, word) {
				return pick(d, members)
			}
		}
	}
	return word
}

// mistype keeps the first letter, as people nearly always do.
func (d *dice) mistype(word string) string {
	i := 1 + d.IntN(len(word)-2)
	switch d.IntN(6) {
	case 0, 1:
		return word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]
	case 2, 3:
		return word[:i] + word[i+1:]
	case 4:
		return word[:i+1] + word[i:]
	}
	// Each row turns back at its ends, so that every key has a next one.
	const keys = "qwertyuiopo asdfghjklk zxcvbnmn"
	next := strings.IndexByte(keys, word[i]) + 1
	return word[:i] + keys[next:next+1] + word[i+1:]
}

// frame adds the politeness that fits how the request opens.
func (d *dice) frame(request, opening string) string {
	question := slices.Contains(wordLists()["asks"], opening)
	switch roll := d.IntN(100); {
	case roll < 9 && slices.Contains(wordLists()["orders"], opening):
		opener := d.word("before_order")
		if strings.Contains(opener, "how") || strings.Contains(opener, " you") {
			question = true
		}
		if !strings.Contains(opener, " I") && !strings.HasPrefix(opener, "how") || !strings.Contains(request, " me ") {
			request = opener + " " + request
		}
	case roll >= 96 && !endsWithAny(request, ".!"):
		request = strings.TrimRight(request, "?") + strings.ReplaceAll(" "+d.word("closer"), " ,", ",")
	case roll >= 94:
		request = d.word("opener") + " " + request
	}
	return d.punctuate(request, question)
}

func (d *dice) punctuate(request string, question bool) string {
	sentence := d.chance(35)
	if first, _, _ := strings.Cut(request, " "); sentence && isLower(strings.TrimSuffix(strings.TrimSuffix(first, ","), "'s")) {
		request = title(request)
	}
	// A wording that ends in a sign may be about that sign.
	last := request[len(request)-1:]
	if !strings.Contains(lowerLetters+digits, strings.ToLower(last)) {
		return request
	}
	switch {
	case question && (sentence || d.chance(30)):
		return request + "?"
	case sentence && d.chance(50) || d.chance(2):
		return request + "."
	}
	return request
}

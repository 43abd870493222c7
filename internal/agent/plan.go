package agent

import (
	"regexp"
	"strings"
)

// A plan is a message as a model that only translates can follow it.
type plan struct {
	steps []string
	// asides ask for nothing, as "don't touch a.txt" does. A model would make a
	// command of one all the same, so they are only shown with each question.
	asides []string
}

var (
	prohibition = pattern(`^(?:but )?(?:do ?n[o'’]?t|never|make sure (?:not to|you do ?n[o'’]?t)|be careful|leave .* alone$)`)
	reminder    = pattern(`^do ?n[o'’]?t forget to `)
	// The group of each is what a later "it" or "them" stands for.
	mention = pattern(`^(?:(?:i|we)(?: have|['’]?ve)(?: got)?|i got|there(?: is| are|['’]s)|i (?:do ?n[o'’]?t|no longer) (?:need|want|use)) ` +
		`(?:(?:a bunch of|a lot of|lots of|loads of|too many|a few|some) )?(.+?)(?: lying around| all over the place| here| any ?more)*$`)
	description = pattern(`^((?:my|the|this|these|those|our) .+?|\S+\.\w+) (?:is|are|was|were|looks?|seems?|keeps?|takes? up) `)
	comment     = pattern(`^(?:(?:i['’]?m|it['’]s|they['’]re|that['’]s|sorry|i still)\b|(?:i|it|they|this|that) (?:am|is|are|think|can['’]?t) )`)
	whereabouts = pattern(`^(?:it['’]s|they['’]re|it is|they are)( in(?:side)? .+)`)
	pronoun     = pattern(`(?:^| )(it|them|those)(?: all)?` + wordEnd)

	discarding = pattern(`(?:^|^just | and )(get rid of|throw (?:away|out)|trash) `)
	stowing    = pattern(`(?:^|^just | and )(stick|chuck|throw|toss) .* (?:in|into) `)
	// People leave out what joins two steps most often after making or entering a folder.
	runOn   = pattern(`^(?:make|create|go)\b.*?(?:folder|directory|to|into) (?:\S+ )*?(\S+) ((?:move|copy|put|delete|rename|list|show) (?:(?:the|my|all|it|them|me|everything)\b|\S+\.\w))`)
	linksOn = pattern(`^(?:to|and|or|a|the|that|will|can|should|i|called|named|not)$`)

	sharedVerb = pattern(`^(move|copy|put|rename|i (?:want|need|would like)|i['’]d like) `)
	itemJoint  = pattern(`,? and |, `)
	placement  = pattern(`^\S.* (?:to|in|into) \S`)
	// An item that asks for something new, or that has a source as well as a target.
	notAMove = pattern(`^(?:an?|the \w+ of) | (?:in|from) .* (?:to|into) `)
	unwanted = pattern(`^(.+) (?:gone|deleted|removed)$`)
)

func newPlan(message string) (p plan) {
	clauses := split(message)
	topic := ""
	for _, clause := range clauses {
		clause = reminder().ReplaceAllString(clause, "")
		last := len(p.steps) - 1
		switch about, isRemark := remark(clause); {
		case prohibition().MatchString(clause):
			p.asides = append(p.asides, clause)
		case last >= 0 && whereabouts().MatchString(clause):
			p.steps[last] += whereabouts().ReplaceAllString(clause, "$1")
		case isRemark && len(clauses) > 1: // alone, "my disk is full" is a request
			p.asides = append(p.asides, clause)
			if about != "" {
				topic = about
			}
		default:
			if topic != "" && !strings.Contains(clause, " and ") {
				clause = replaceGroup(pronoun(), clause, topic)
			}
			topic = ""
			clause = replaceGroup(stowing(), replaceGroup(discarding(), clause, "delete"), "move")
			for _, part := range cutRunOn(clause) {
				p.steps = append(p.steps, repeatVerb(part)...)
			}
		}
	}
	return p
}

// remark reports whether a clause only says how things stand, and of what, if that is plain.
func remark(clause string) (about string, isRemark bool) {
	for _, form := range []*regexp.Regexp{mention(), description()} {
		if at := form.FindStringSubmatchIndex(maskQuotations(clause)); at != nil {
			return clause[at[2]:at[3]], true
		}
	}
	return "", comment().MatchString(clause)
}

// replaceGroup puts words in the place of the first group of the first match outside quotes.
func replaceGroup(form *regexp.Regexp, text, words string) string {
	if at := form.FindStringSubmatchIndex(maskQuotations(text)); at != nil {
		return text[:at[2]] + words + text[at[3]:]
	}
	return text
}

// cutRunOn finds the two steps in "make a folder old move a.txt there".
func cutRunOn(clause string) []string {
	at := runOn().FindStringSubmatchIndex(maskQuotations(clause))
	if at == nil || linksOn().MatchString(clause[at[2]:at[3]]) {
		return []string{clause}
	}
	return []string{clause[:at[3]], clause[at[4]:]}
}

// repeatVerb makes a step of each item of "move a to b, c to d and e to f".
func repeatVerb(clause string) (steps []string) {
	match := sharedVerb().FindStringSubmatch(clause)
	if match == nil {
		return []string{clause}
	}
	verb, items := match[1], cutAt(itemJoint(), clause[len(match[0]):])
	isWish := strings.Contains(verb, " ")
	if isWish {
		verb = "move"
	}
	for _, item := range items {
		switch {
		case isWish && unwanted().MatchString(item):
			steps = append(steps, unwanted().ReplaceAllString(item, "delete $1"))
		case len(items) > 1 && placement().MatchString(maskQuotations(item)) && !notAMove().MatchString(item):
			steps = append(steps, verb+" "+item)
		default:
			return []string{clause}
		}
	}
	return steps
}

// cutAt returns what stands between the matches that are outside quotes.
func cutAt(separator *regexp.Regexp, text string) (parts []string) {
	start := 0
	for _, at := range separator.FindAllStringIndex(maskQuotations(text), -1) {
		parts, start = append(parts, text[start:at[0]]), at[1]
	}
	return append(parts, text[start:])
}

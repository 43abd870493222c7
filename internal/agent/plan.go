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
	naming      = pattern(`^(?:call|name) it (.+)`)
	purpose     = pattern(`,? (so (?:that )?(?:i|we) can |because (?:i|we)\b).*`)
	pronoun     = pattern(`(?:^| )(it|them|those)(?: all)?` + wordEnd)
)

func newPlan(message string) (p plan) {
	clauses := split(message)
	topic := ""
	for _, clause := range clauses {
		clause = reminder().ReplaceAllString(clause, "")
		if at := purpose().FindStringSubmatchIndex(maskQuotations(clause)); at != nil && at[0] > 0 {
			clause, p.asides = clause[:at[0]], append(p.asides, clause[at[2]:])
		}
		last := len(p.steps) - 1
		switch about, isRemark := remark(clause); {
		case prohibition().MatchString(clause):
			p.asides = append(p.asides, clause)
		case last >= 0 && whereabouts().MatchString(clause):
			p.steps[last] += whereabouts().ReplaceAllString(clause, "$1")
		case last >= 0 && naming().MatchString(clause):
			p.steps[last] += naming().ReplaceAllString(clause, " called $1")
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
			p.steps = append(p.steps, reword(clause)...)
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

package agent

import (
	"strings"
	"unicode/utf8"
)

const (
	// lookVerbs open a request that prints something, and actVerbs any other.
	lookVerbs = `find|list|show|search|count|sort|print|grep|get|look|locate|display|read|take|tell|give|check|compare|calculate|compute|sum`
	actVerbs  = `create|make|copy|move|rename|delete|remove|write|append|add|put|save|go|cd|enter|change|switch|compress|zip|unzip|gzip|` +
		`extract|unpack|pack|archive|back up|replace|run|set|touch|link|symlink|convert|merge|combine|join|download|upload|install|` +
		`restart|start|stop|kill|commit|stage|push|initiali[sz]e|duplicate|empty|open|send|mkdir|chmod|cat|stick|chuck|throw|toss|trash|erase`
	// lead is what may stand before the verb of a step.
	lead    = `also|please|pls|(?:can|could|would|will) you|i (?:want|need|have|would like)(?: you)? to|i['’]d like(?: you)? to|let['’]?s|help me`
	thanks  = `(?:thanks|thank you)(?: a lot| (?:so|very) much)?|thx|cheers`
	sequels = `then|after that|afterwards|finally|lastly|once (?:that is|that's) done|when (?:that is |that's )?done`
)

var (
	listMarker = pattern(`(?m)^[ \t]*(?:[-*•]|(?:step )?\d{1,2}[.):])[ \t]+`)
	firstItem  = pattern(`(?:^|: )\(?1[.)] .* \(?2[.)] `)
	inlineItem = pattern(`(?:^| )\(?\d{1,2}[.)] `)
	// The first group is a firm boundary. The second is one only if a step starts at the third.
	boundary = pattern(`((?:\b\.|[!?;,])? +(?:and )?(?:` + sequels + `),? +|[,.] +next,? +|\s*\n\s*|[!?;] +|\b\. +|["'”’/]\. +)|` +
		`(,? +(?:and|so|but|&) +|, +)((?:(?:just|` + lead + `) )*(?:` + lookVerbs + `|` + actVerbs + `|do ?n[o'’]?t) )`)
	opening = pattern(`^(?:(?:` + sequels + `|first(?:ly)?,|first of all|second(?:ly)?,|next,|and|so|oh|oops|(?:(?:no,? )?wait|no)(?:,|$)|ok(?:ay)?|` +
		`(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|` + thanks + `|` + lead + `)(?:[,! ]+|$))+`)
	closing      = pattern(`(?:,? (?:please|pls|for me)|, (?:` + thanks + `))+$`)
	firstOrNext  = pattern(`^(?:first|next) ((?:` + lookVerbs + `|` + actVerbs + `) )`)
	abbreviation = pattern(`[ (](?:e\.g|i\.e|vs|approx)\.$`)
	conditional  = pattern(`^(?:if|for each|for every|unless|while)\b`)
	looks        = pattern(`^(?:` + lookVerbs + `)\b`)
	usesOutput   = pattern(`\b(?:them|those|these|their|each one|the (?:results?|output|matches|list|count|total))\b|^(?:save|write|store|put|append) (?:it|that) (?:to|in|into|as)\b`)
	setsPlace    = pattern(`^in(?:side)? ((?:the )?(?:"[^"]+"|\S+)(?: folder| directory)?)[:,]?$`)
	standsAlone  = pattern(`\w\.\w|/|\b(?:it|its|there|here|folder|directory|called|named)\b`)
)

// split takes a message apart into clauses of at most one step each. What works
// on the last step's output stays with it, as that is one pipeline.
func split(message string) (steps []string) {
	text := withoutListMarkers(strings.TrimSpace(strings.TrimPrefix(message, "\ufeff")))
	masked := maskQuotations(text)
	start, joint := 0, ""
	add := func(end int) {
		clause, bare := tidy(text[start:end]), tidy(masked[start:end])
		switch last := len(steps) - 1; {
		case end < len(text) && setsPlace().MatchString(clause):
			steps = append(steps, setsPlace().ReplaceAllString(strings.TrimSuffix(clause, ":"), "go to $1"))
		case clause == "", strings.HasSuffix(clause, ":") && end < len(text) && !standsAlone().MatchString(bare):
		case last >= 0 && continues(steps[last], bare, joint):
			steps[last] += joiner(steps[last], joint) + clause
		default:
			steps = append(steps, clause)
		}
	}
	for _, at := range boundary().FindAllStringSubmatchIndex(masked, -1) {
		end, next, weak := at[0], at[1], ""
		switch {
		case at[4] >= 0:
			next, weak = at[5], text[at[4]:at[5]]
		case abbreviation().MatchString(masked[max(0, end-8) : end+1]):
			continue
		default:
			// The mark that closes a name belongs to it.
			if mark, size := utf8.DecodeRuneInString(masked[end:]); strings.ContainsRune(`/"'”’`, mark) {
				end += size
			}
		}
		add(end)
		start, joint = next, weak
	}
	add(len(text))
	return steps
}

// continues reports whether a clause belongs to the step before it. The joint
// between them is empty if it was a firm boundary.
func continues(step, clause, joint string) bool {
	switch {
	case strings.HasSuffix(step, ":"):
		return true
	case prohibition().MatchString(clause):
		return false
	case conditional().MatchString(step):
		return joint != "" || !strings.Contains(step, " then ") && !strings.Contains(step, ",")
	case looks().MatchString(step) && usesOutput().MatchString(clause):
		return true
	}
	return joint != "" && looks().MatchString(step) && !standsAlone().MatchString(clause)
}

func joiner(step, joint string) string {
	switch {
	case joint != "":
		return joint
	case strings.HasSuffix(step, ":"):
		return " "
	case conditional().MatchString(step):
		return " then "
	}
	return " and "
}

// withoutListMarkers leaves one item of a list on each line.
func withoutListMarkers(text string) string {
	if firstItem().MatchString(maskQuotations(text)) {
		text = strings.Join(cutAt(inlineItem(), text), "\n")
	}
	return listMarker().ReplaceAllString(text, "")
}

// tidy drops the words and marks that only tie a clause into its message.
func tidy(clause string) string {
	clause = opening().ReplaceAllString(strings.TrimSpace(clause), "")
	clause = firstOrNext().ReplaceAllString(clause, "$1")
	clause = strings.TrimRight(clause, ",;!? ")
	if !strings.HasSuffix(clause, " .") && !strings.HasSuffix(clause, "..") {
		clause = strings.TrimSuffix(clause, ".")
	}
	return strings.TrimSpace(closing().ReplaceAllString(clause, ""))
}

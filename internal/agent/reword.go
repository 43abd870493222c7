package agent

import "strings"

var (
	discarding = pattern(`(?:^|^just | and )(get rid of|throw (?:away|out)|trash) `)
	stowing    = pattern(`(?:^|^just | and )(stick|chuck|throw|toss) .* (?:in|into) `)
	// To a model, "move the logs in old" says where they are.
	lastIn     = pattern(`^.* (in) `)
	newName    = pattern(`\b(?:folder|directory|file) (?:called|named) ((?:[\pL\d]+ ){1,3}[\pL\d]+(?:\.\w+)?)$`)
	notOfAName = pattern(`\b(?:` + prepositions + `|or|on|at|of|that|which|if|here|there|too|now|containing)\b`)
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

// reword returns the steps of a clause, as a model understands them best.
func reword(clause string) (steps []string) {
	for _, part := range cutRunOn(inPlainWords(clause)) {
		steps = append(steps, repeatVerb(quoteNewName(part))...)
	}
	return steps
}

// inPlainWords replaces everyday verbs with those that a model knows best.
func inPlainWords(clause string) string {
	if moving := replaceGroup(stowing(), clause, "move"); moving != clause {
		clause = replaceGroup(lastIn(), moving, "to")
	}
	return replaceGroup(discarding(), clause, "delete")
}

// quoteNewName keeps "a folder called Taxes 2026" from becoming two.
func quoteNewName(step string) string {
	if match := newName().FindStringSubmatch(step); match != nil && !notOfAName().MatchString(match[1]) {
		return replaceGroup(newName(), step, `"`+match[1]+`"`)
	}
	return step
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
			if !strings.Contains(item, " to ") && !strings.Contains(item, " into ") {
				item = replaceGroup(lastIn(), item, "to")
			}
			steps = append(steps, verb+" "+item)
		default:
			return []string{clause}
		}
	}
	return steps
}

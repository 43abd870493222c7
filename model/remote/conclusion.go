package remote

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// conclusion returns the answer that reasoning ends with: a JSON object, a
// fenced block, or a last line that states a command. What was only considered
// on the way there is none, and gives "".
func conclusion(reasoning string) string {
	const fence = "```"
	text := strings.TrimSpace(reasoning)
	if body, ok := strings.CutSuffix(text, fence); ok {
		if at := strings.LastIndex(body, fence); at >= 0 {
			return text[at:]
		}
	}
	if at := strings.LastIndex(text, `"cmd"`); at >= 0 {
		object := strings.TrimSuffix(text[max(strings.LastIndex(text[:at], "{"), 0):], ".")
		if json.Valid([]byte(object)) {
			return object
		}
	}
	if strings.Count(text, fence)%2 == 1 {
		return ""
	}
	return statedOn(strings.TrimSpace(text[strings.LastIndex(text, "\n")+1:]))
}

func statedOn(line string) string {
	for _, cue := range []string{"answer:", "answer is", "command:", "command is"} {
		before, after, _ := strings.Cut(strings.Map(asciiLower, line), cue)
		if after != "" && !strings.ContainsAny(before, "`'\"") {
			stated := strings.TrimLeft(line[len(line)-len(after):], ": ")
			if strings.HasSuffix(cue, ":") || strings.HasPrefix(stated, "`") {
				line = stated
			}
		}
	}
	if code, ok := strings.CutPrefix(line, "`"); ok {
		if code, rest, closed := strings.Cut(code, "`"); closed && (rest == "" || rest == ".") {
			return code
		}
		return ""
	}
	if isMusing(line) {
		return ""
	}
	return line
}

// asciiLower keeps a text's length, unlike unicode.ToLower.
func asciiLower(r rune) rune {
	if r <= unicode.MaxASCII {
		return unicode.ToLower(r)
	}
	return r
}

// isMusing reports whether a line quotes code, trails off, or is worded as a
// sentence, which reasoning often writes without its capital.
func isMusing(line string) bool {
	unquoted, _, _ := strings.Cut(strings.ReplaceAll(line, `"`, "'"), " '")
	sentenceWord := func(word string) bool {
		return slices.Contains([]string{"we", "I", "the", "should", "could", "would", "maybe", "but", "wait", "hmm", "let's", "need"}, strings.TrimSuffix(word, ","))
	}
	stem := strings.TrimRight(line, ".?")
	endsSentence := stem != line && strings.TrimRightFunc(stem, unicode.IsLetter) != stem
	return strings.Contains(line, "`") || endsSentence || slices.ContainsFunc(strings.Fields(unquoted), sentenceWord)
}

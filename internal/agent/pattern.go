package agent

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"saysh/internal/suggest/intent"
)

// pattern compiles an expression when it is first used. It ignores case.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

// maskQuotations blanks what stands in quotes, and keeps every offset.
func maskQuotations(text string) string {
	masked := []byte(text)
	for at := 0; at < len(text); at++ {
		if at > 0 && !strings.ContainsRune(" \t\r\n(:=", rune(text[at-1])) {
			continue
		}
		line, _, _ := strings.Cut(text[at:], "\n")
		if quotation := intent.Quotation(line); quotation != "" {
			_, mark := utf8.DecodeRuneInString(quotation)
			copy(masked[at+mark:], strings.Repeat("_", len(quotation)-2*mark))
			at += len(quotation) - 1
		}
	}
	return string(masked)
}

// replaceGroup puts words in the place of the first group of the first match outside quotes.
func replaceGroup(form *regexp.Regexp, text, words string) string {
	if at := form.FindStringSubmatchIndex(maskQuotations(text)); at != nil {
		return text[:at[2]] + words + text[at[3]:]
	}
	return text
}

// cutAt returns what stands between the matches that are outside quotes.
func cutAt(separator *regexp.Regexp, text string) (parts []string) {
	start := 0
	for _, at := range separator.FindAllStringIndex(maskQuotations(text), -1) {
		parts, start = append(parts, text[start:at[0]]), at[1]
	}
	return append(parts, text[start:])
}

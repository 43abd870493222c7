package agent

import (
	"regexp"
	"sync"
)

// pattern compiles an expression when it is first used. It ignores case.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

var quotation = pattern("(?:^|[\\s(:=])(\"[^\"\n]*\"|'[^'\n]*'|`[^`\n]*`|“[^”\n]*”|‘[^’\n]*’)")

// maskQuotations blanks what stands in quotes, and keeps every offset.
func maskQuotations(text string) string {
	masked := []byte(text)
	for _, at := range quotation().FindAllStringSubmatchIndex(text, -1) {
		mark := 1
		if text[at[2]] >= 0x80 {
			mark = len("“")
		}
		for i := at[2] + mark; i < at[3]-mark; i++ {
			masked[i] = '_'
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

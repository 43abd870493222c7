package ask

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Tokens are counted in eighths.
const token = 8

// cost estimates the part of a token that text[i] takes. It errs on the high
// side, as a server's tokenizer is not ours to see: most take digits one by one.
func cost(text string, i int) int {
	isLower := func(b byte) bool { return 'a' <= b && b <= 'z' }
	switch b := text[i]; {
	case b >= utf8.RuneSelf:
		return 5
	case b == ' ' && i+1 < len(text) && '0' <= text[i+1] && text[i+1] <= '9':
		return token
	case b == ' ', b == '\r', isLower(b) && i > 0 && (isLower(text[i-1]) || 'A' <= text[i-1] && text[i-1] <= 'Z'):
		return 1
	}
	return token
}

func estimateTokens(text string) int {
	total := 0
	for i := range len(text) {
		total += cost(text, i)
	}
	return (total + token - 1) / token
}

// fit returns the input in about so many tokens. If that takes cutting its
// middle out, the text has a line that says so, and cut says what was kept.
func (in Input) fit(tokens int) (text, cut string) {
	text = in.head + in.tail
	if len(text) == in.size && estimateTokens(text) <= tokens {
		return tidy(text), ""
	}
	tokens = max(tokens-1, 0) // for rounding, so that the two ends cannot meet
	start, end := startOf(text, tokens/2), endOf(text, tokens/2)
	first, last := strings.Count(start, "\n"), strings.Count(strings.TrimSuffix(end, "\n"), "\n")+1
	total, unit := in.lines, "lines"
	if !strings.HasSuffix(start, "\n") || text[len(text)-len(end)-1] != '\n' {
		first, last, total, unit = len(start), len(end), in.size, "bytes"
	}
	left := total - first - last
	text = fmt.Sprintf("%s\n[... %d %s left out ...]\n%s", strings.TrimRight(start, "\r\n"), left, unit, end)
	return tidy(text), fmt.Sprintf("the model sees the first %d and the last %d of its %d %s; %d were cut", first, last, total, unit, left)
}

// startOf returns the start of text in whole lines, unless that would cost half of it.
func startOf(text string, tokens int) string {
	n := 0
	for budget := tokens * token; n < len(text) && cost(text, n) <= budget; n++ {
		budget -= cost(text, n)
	}
	if at := strings.LastIndexByte(text[:n], '\n'); at >= n/2 {
		return text[:at+1]
	}
	for n > 0 && n < len(text) && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// endOf is startOf from the other end.
func endOf(text string, tokens int) string {
	from := len(text)
	for budget := tokens * token; from > 0 && cost(text, from-1) <= budget; from-- {
		budget -= cost(text, from-1)
	}
	if at := strings.IndexByte(text[from:], '\n'); at >= 0 && at < (len(text)-from)/2 {
		return text[from+at+1:]
	}
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return text[from:]
}

func tidy(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(strings.ToValidUTF8(text, "\uFFFD"))
}

package manual

import "strings"

// joinsNext ends a line that the next one continues without a space.
const joinsNext = "\x00"

// plain resolves the escapes in a line of roff.
func plain(line string) string {
	if !strings.Contains(line, `\`) {
		return line
	}
	var text strings.Builder
	for {
		before, after, found := strings.Cut(line, `\`)
		text.WriteString(before)
		if !found || after == "" {
			return text.String()
		}
		kind, name := after[0], ""
		switch line = after[1:]; kind {
		case '"', '#':
			return text.String()
		case 'c':
			return text.String() + joinsNext
		case '(', '[':
			name, line = escapeName(after)
			text.WriteString(glyph(name))
		case '*':
			name, line = escapeName(line)
			text.WriteString(glyph(name))
		case 'f', 'F', 'm', 'M', 'n', 'k':
			_, line = escapeName(line)
		case 's':
			_, line = escapeName(strings.TrimLeft(line, "+-"))
		case 'h', 'v', 'w', 'l', 'o', 'N', 'X', 'Z':
			if line != "" {
				_, line, _ = strings.Cut(line[1:], line[:1])
			}
		case 'e':
			text.WriteByte('\\')
		case '~', '0', 't':
			text.WriteByte(' ')
		case '&', '|', '^', '%', ':', '/', ',', ')', '{', '}', 'd', 'u':
		default:
			text.WriteByte(kind)
		}
	}
}

// escapeName reads a name written as x, (xx or [xxx].
func escapeName(text string) (name, rest string) {
	switch {
	case strings.HasPrefix(text, "["):
		name, rest, _ = strings.Cut(text[1:], "]")
		return name, rest
	case strings.HasPrefix(text, "(") && len(text) >= 3:
		return text[1:3], text[3:]
	case text == "":
		return "", ""
	}
	return text[:1], text[1:]
}

func glyph(name string) string {
	switch name {
	case "aq", "Aq", "cq", "oq", "aa":
		return "'"
	case "dq", "lq", "rq", "Lq", "Rq", `L"`, `R"`, "q":
		return `"`
	case "mi", "hy", "en", "em", "-":
		return "-"
	case "bu", "ci", "**", "mu":
		return "*"
	case "ti":
		return "~"
	case "ha":
		return "^"
	case "ga":
		return "`"
	case "rs":
		return `\`
	case "ba", "or", "bv", "Ba":
		return "|"
	case "lB":
		return "["
	case "rB":
		return "]"
	case "la", "Lt":
		return "<"
	case "ra", "Gt":
		return ">"
	case "pl":
		return "+"
	}
	return ""
}

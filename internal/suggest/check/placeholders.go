package check

import (
	"slices"
	"strings"

	"saysh/internal/is"
	"saysh/internal/shell"
	"saysh/safety"
)

// things are what a placeholder stands for.
const things = `file filename dir directory folder path user username group host hostname server remote ip address port url domain
	name pid process service package container image branch commit repo repository archive pattern string text source destination
	input output database password token key email interface device command script`

// findPlaceholders returns what stands in the line for a value that the model did not know.
func (c *command) findPlaceholders() (found []string) {
	add := func(text string) {
		if !c.Intent.Mentions(text) && !slices.ContainsFunc(found, func(other string) bool { return strings.Contains(other, text) }) {
			found = append(found, text)
		}
	}
	for at := range len(c.line) {
		if text := bracketed(c.line, at); text != "" {
			add(text)
		}
	}
	for _, word := range c.words {
		isProgram := slices.ContainsFunc(c.Calls, func(call safety.Call) bool { return call.Name.Span == word.Span })
		for part := range strings.FieldsFuncSeq(word.Text, func(r rune) bool { return strings.ContainsRune(" =@:", r) }) {
			part = strings.TrimRight(part[:strings.IndexAny(part+"*", "*{$")], "/")
			operand := part == word.Text && !isProgram || strings.Contains(word.Text, "@") && !strings.Contains(word.Text, " ")
			if strings.Contains(c.line, part) && (isSamplePath(part) || operand && isSampleWord(part)) && c.Machine.Stat(part) == nil {
				add(part)
			}
		}
	}
	return found
}

// bracketed returns the <name> or {{name}} that starts at an offset, or "".
func bracketed(line string, at int) string {
	opening, closing := "<", ">"
	if strings.HasPrefix(line[at:], "{{") {
		opening, closing = "{{", "}}"
	}
	rest, opens := strings.CutPrefix(line[at:], opening)
	if !opens {
		return ""
	}
	name, after, closes := strings.Cut(rest, closing)
	if !closes || name == "" || name != strings.TrimSpace(name) || !isLetter(name[0]) || !shell.IsPlain(strings.ReplaceAll(name, " ", "_")) {
		return ""
	}
	first, _, _ := strings.Cut(name, " ")
	switch quoted := shell.OpenQuote(line[:at]) != ""; {
	case opening == "{{" && (is.OneOf(first, "end else json range if with index printf println table") || strings.Contains(name, " .")):
		return "" // a Go template, as for docker --format
	case opening == "<" && quoted && (!namesThing(name) || is.OneOf(name, "script input output source address path text image name key") || strings.Contains(line, "</")):
		return "" // markup
	case opening == "<" && !quoted && (at > 0 && line[at-1] == '<' || strings.Contains(name, ".") && after != "" && after[0] != ' '):
		return "" // a here-document, or as in sort <in.txt>out.txt
	}
	return opening + name + closing
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func nameParts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("_- ./", r) })
}

func namesThing(name string) bool {
	return slices.ContainsFunc(nameParts(name), func(part string) bool { return is.OneOf(part, things) })
}

func isSamplePath(text string) bool {
	parts := nameParts(text)
	return strings.Contains("/"+text+"/", "/path/to/") || strings.Contains(text, "path_to_") ||
		len(parts) > 1 && slices.Contains(parts[:len(parts)-1], "your") && namesThing(text)
}

// isSampleWord recognises words such as filename, package_name and [directory].
func isSampleWord(word string) bool {
	if inner, ok := strings.CutPrefix(word, "["); ok {
		return strings.HasSuffix(inner, "]") && shell.IsPlain(inner[:len(inner)-1]) && namesThing(inner[:len(inner)-1])
	}
	parts := nameParts(word)
	return is.OneOf(word, "filename username directoryname foldername") ||
		len(parts) == 2 && isLetter(word[0]) && !strings.ContainsAny(word, "./") && is.OneOf(parts[0], things) && is.OneOf(parts[1], "name id path host address")
}

// holdsPlaceholder reports whether text is, holds or is the inside of a placeholder.
func (c *command) holdsPlaceholder(text string) bool {
	return slices.ContainsFunc(c.Placeholders, func(p string) bool { return strings.Contains(text, p) || strings.HasPrefix(p, "<"+text) })
}

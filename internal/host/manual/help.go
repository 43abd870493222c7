package manual

import "strings"

// ParseHelp reads the --help text of a GNU or BusyBox program.
func ParseHelp(program, text string) Manual {
	var paragraphs []paragraph
	var summary string
	afterUsage, open := false, false
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		switch {
		case strings.HasPrefix(content, "Usage:"), strings.HasPrefix(content, "or:"):
			paragraphs = append(paragraphs, paragraph{section: "SYNOPSIS", head: content})
			afterUsage, open = true, true
		case indented && strings.HasPrefix(content, "-"):
			head, body, _ := strings.Cut(strings.Replace(content, "\t", "  ", 1), "  ")
			paragraphs, open = append(paragraphs, paragraph{head: head, body: body, tagged: true}), true
		case indented && open && content != "":
			paragraphs[len(paragraphs)-1].body += " " + content
		default:
			if afterUsage && summary == "" {
				summary = firstSentence(content)
			}
			paragraphs, open = append(paragraphs, paragraph{head: content}), false
		}
	}
	m := collect(program, paragraphs)
	m.Summary = summary
	return m
}

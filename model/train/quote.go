package train

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/shell"
)

// A place is a marker in a command, with the innermost quotes around it.
type place struct {
	mention
	quote      byte // 0 when bare
	start, end int  // of the quotes, both included
}

func (x *expansion) places(command string) ([]place, error) {
	file, err := shell.Parse(command)
	if err != nil {
		return nil, fmt.Errorf("command does not parse: %w", err)
	}
	var places []place
	for _, m := range x.mentions(command) {
		p, at := place{mention: m}, len(m.before)
		syntax.Walk(file, func(node syntax.Node) bool {
			var quote byte
			switch node.(type) {
			case *syntax.SglQuoted:
				quote = '\''
			case *syntax.DblQuoted:
				quote = '"'
			case *syntax.CmdSubst:
			default:
				return true
			}
			if start, end := int(node.Pos().Offset()), int(node.End().Offset()); start <= at && at < end {
				p.quote, p.start, p.end = quote, start, end
			}
			return true
		})
		places = append(places, p)
	}
	return places, nil
}

// limit narrows the slot to values that mean themselves in this place.
func (p place) limit() {
	startsWord := p.before == "" || endsWithAny(p.before, " (<>")
	p.noHome = p.noHome || p.quote != 0 || !startsWord
	p.relative = p.relative || endsWithAny(p.before, "/")
	p.stem = p.stem || startsWithAny(p.after, "._-")
	p.plain = p.plain || !p.takesAnything()
	p.pattern = p.pattern || p.quote != 0 || p.kind == "filename" && !startsWord
}

// takesAnything says that only the shell reads the value, so that quoting is
// enough. It is not so in a sed script, a nested command or a remote path.
func (p place) takesAnything() bool {
	lead, rest := p.before, ""
	if p.quote != 0 {
		lead = p.before[:p.start]
		rest = p.before[p.start+1:] + p.after[:p.end-1-len(p.before)-markerLength]
	}
	if strings.Trim(rest, "*") != "" || endsWithAny(lead, ":@$") || strings.Contains(lead, "ssh ") {
		return false
	}
	if p.kind == "text" {
		// Even in double quotes, an interactive bash expands "!".
		return p.quote != '"'
	}
	if p.kind != "name" {
		return true
	}
	// Names are also given to containers, branches and the like, which allow less.
	return strings.HasSuffix(lead, "name ") && p.quote != 0 || slices.Contains([]string{"mkdir ", "mkdir -p ", "touch "}, lead)
}

// fillCommand puts each value in its place, quoted for it.
func fillCommand(command string, places []place) string {
	var out strings.Builder
	done := 0
	for _, p := range places {
		start, end, text := len(p.before), len(p.before)+markerLength, p.value
		switch {
		case p.quote == 0:
			text = shell.Quote(p.value)
		case p.quote == '\'' && strings.Contains(p.value, "'"):
			text = `"` + command[p.start+1:start] + p.value + command[end:p.end-1] + `"`
			start, end = p.start, p.end
		}
		out.WriteString(command[done:start] + text)
		done = end
	}
	return out.String() + command[done:]
}

func endsWithAny(text, chars string) bool {
	return text != "" && strings.IndexByte(chars, text[len(text)-1]) >= 0
}

func startsWithAny(text, chars string) bool {
	return text != "" && strings.IndexByte(chars, text[0]) >= 0
}

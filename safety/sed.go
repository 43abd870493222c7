package safety

import (
	"strings"

	"saysh/internal/is"
)

func (j *judge) sed(c *invocation) {
	scripts, files := c.values("-e --expression"), c.operands
	inPlace := c.has("-i -I --in-place")
	if inPlace && len(files) > 1 && (files[0].pattern == "" || is.OneOf(files[0].pattern, ".bak .orig")) {
		files = files[1:] // the suffix, which BSD sed takes as a word of its own
	}
	if len(scripts) == 0 && !c.has("-f --file") && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	for _, file := range files {
		j.process(c, file, inPlace)
	}
	script := join(scripts, "\n")
	understood := scanSed(script.String(), func(command byte, argument string) {
		switch command {
		case 'r', 'R':
			j.load(c, literal(argument))
		case 'w', 'W':
			j.modify(c, roleWrite, literal(argument))
		case 'e':
			j.unjudged("has sed run commands")
			j.innerScript(c, literal(argument), nil, c.in)
		}
	})
	if !understood {
		j.unjudged("runs a sed script that cannot be read: %s", brief(script.text))
	}
}

// scanSed reports the commands of a script that touch files or run programs, and whether it could read all of it.
func scanSed(s string, report func(command byte, argument string)) bool {
	restOfLine := func() (line string) {
		line, s, _ = strings.Cut(s, "\n")
		return strings.TrimSpace(line)
	}
	for ok := true; ok; {
		addressed := strings.TrimLeft(s, blanks+";{}")
		s = strings.TrimLeft(addressed, blanks+"0123456789,$~+!IM"+marks)
		if s == "" {
			return !hasMarks(addressed)
		}
		command := s[0]
		switch s = s[1:]; command {
		case '/':
			s, ok = skipDelimited(s, '/', true)
		case '\\':
			ok = s != ""
			if ok {
				s, ok = skipDelimited(s[1:], s[0], true)
			}
		case 's', 'y':
			if s == "" {
				return false
			}
			delimiter := s[0]
			if s, ok = skipDelimited(s[1:], delimiter, command == 's'); ok {
				s, ok = skipDelimited(s, delimiter, false)
			}
			flags := s[:len(s)-len(strings.TrimLeft(s, "0123456789gpiImMe"))]
			s = s[len(flags):]
			if strings.Contains(flags, "e") {
				report('e', hole)
			}
		case 'r', 'R', 'w', 'W', 'e':
			report(command, restOfLine())
		case 'a', 'i', 'c', '#':
			for line := restOfLine(); command != '#' && strings.HasSuffix(line, `\`); {
				line = restOfLine()
			}
		case ':', 'b', 't', 'T':
			s = strings.TrimLeftFunc(s, func(r rune) bool { return r != ';' && r != '\n' })
		default:
			ok = strings.IndexByte("{};=dDFgGhHlnNpPqQxz", command) >= 0
		}
	}
	return false
}

// skipDelimited returns what follows the next delimiter that is not escaped or, in a regexp, between brackets.
func skipDelimited(s string, delimiter byte, regexp bool) (rest string, ok bool) {
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == delimiter:
			return s[i+1:], true
		case s[i] == '\\':
			i++
		case s[i] == '[' && regexp && i+2 < len(s):
			end := strings.IndexByte(s[i+2:], ']')
			regexp = end >= 0
			if regexp {
				i += end + 2
			}
		}
	}
	return "", false
}

package manual

import (
	"strings"
)

// ParsePage reads the source of a program's man page, in the man or mdoc macros.
func ParsePage(program, source string) Manual {
	p := page{program: program}
	skipUntil := ""
	for line := range strings.Lines(strings.ReplaceAll(source, "\\\n", "")) {
		line = strings.TrimRight(line, "\r\n")
		name, args, isMacro := macro(line)
		switch {
		case skipUntil != "":
			if strings.HasPrefix(line, skipUntil) {
				skipUntil = ""
			}
		case name == "de" || name == "de1" || name == "ig" || name == "am":
			skipUntil = ".."
		case isMacro:
			p.macro(name, args)
		case line == "":
			p.start(false)
		default:
			p.write(plain(line))
		}
	}
	p.start(false)
	return collect(program, p.paragraphs)
}

// Redirect returns the page that source only points to, such as "man1/gzip.1".
func Redirect(source string) (target string, ok bool) {
	for line := range strings.Lines(source) {
		if name, args, isMacro := macro(strings.TrimSpace(line)); name == "so" && len(args) == 1 {
			return args[0], true
		} else if !isMacro || name != "" {
			break
		}
	}
	return "", false
}

// A page gathers paragraphs.
type page struct {
	program    string
	paragraphs []paragraph

	section   string
	head      string
	body      strings.Builder
	tagged    bool
	continued bool // the head goes on in the next line
	extended  bool // the head goes on until mdoc's Xc
}

func (p *page) start(tagged bool) {
	if p.head != "" {
		p.paragraphs = append(p.paragraphs, paragraph{p.section, p.head, p.body.String(), p.tagged})
	}
	p.head, p.tagged, p.continued, p.extended = "", tagged, false, false
	p.body.Reset()
}

func (p *page) write(text string) {
	text, continued := strings.CutSuffix(text, joinsNext)
	switch {
	case p.head == "" || p.continued || p.extended:
		if p.head += text; p.extended {
			p.head += " "
		}
		p.continued = continued
	case continued:
		p.body.WriteString(text)
	default:
		p.body.WriteString(text + " ")
	}
}

func (p *page) macro(name string, args []string) {
	switch name {
	case "SH", "Sh":
		p.start(false)
		p.section = strings.ToUpper(plain(strings.Join(args, " ")))
	case "SS", "Ss":
		p.start(true)
		p.write(plain(strings.Join(args, " ")))
	case "TP", "TQ", "HP":
		p.start(true)
	case "IP":
		if p.start(false); len(args) > 0 && len(plain(args[0])) > 0 && !isBullet(plain(args[0])) {
			p.tagged = true
			p.write(plain(args[0]))
		}
	case "PP", "P", "LP", "sp", "Pp", "RE", "El":
		if p.head != "" {
			p.start(false)
		}
	case "br":
		if p.body.Len() == 0 && strings.HasPrefix(p.head, "-") {
			p.start(false)
		}
	case "RS":
		p.tagged = p.tagged || p.head != "" && p.body.Len() == 0
	case "B", "I", "SM", "SB", "OP":
		p.write(plain(strings.Join(args, " ")))
	case "BR", "RB", "BI", "IB", "IR", "RI":
		p.write(plain(strings.Join(args, "")))
	default:
		p.mdocMacro(name, args)
	}
}

func isBullet(tag string) bool { return tag == "o" || tag == "-" || tag == "*" || tag == " " }

// macro splits a control line. A comment is a macro with no name.
func macro(line string) (name string, args []string, ok bool) {
	if line == "" || line[0] != '.' && line[0] != '\'' {
		return "", nil, false
	}
	rest, _, _ := strings.Cut(line[1:], `\"`)
	for {
		if rest = strings.TrimLeft(rest, " \t"); rest == "" {
			break
		}
		var arg string
		arg, rest = macroArgument(rest)
		args = append(args, arg)
	}
	if len(args) == 0 {
		return "", nil, true
	}
	return args[0], args[1:], true
}

func macroArgument(text string) (arg, rest string) {
	text, quoted := strings.CutPrefix(text, `"`)
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\', quoted && strings.HasPrefix(text[at:], `""`):
			at++
		case quoted && c == '"', !quoted && (c == ' ' || c == '\t'):
			return strings.ReplaceAll(text[:at], `""`, `"`), text[at+1:]
		}
	}
	return text, ""
}

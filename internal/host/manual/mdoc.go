package manual

import "strings"

// mdocMacro handles the macros of BSD's pages, and ignores any other.
func (p *page) mdocMacro(name string, args []string) {
	switch {
	case name == "It":
		p.start(len(args) > 0)
		p.write(p.inline(args))
	case name == "Nd":
		p.write("- " + p.inline(args))
	case isInline(name):
		p.write(p.inline(append([]string{name}, args...)))
	}
}

func isInline(word string) bool {
	const macros = " Ad Aq Ar Bq Brq Cm Dq Dv Em Ev Fl Ic Li Nm No Ns Oc Oo Op Pa Pf Pq Ql Qq Sq Sx Sy Tn Va Xc Xo Xr "
	return len(word) >= 2 && len(word) <= 3 && strings.Contains(macros, " "+word+" ")
}

// inline sets a line of macros and their words.
func (p *page) inline(words []string) string {
	var text strings.Builder
	current, closing, space := "", "", ""
	put := func(s string) {
		text.WriteString(space + s)
		space = " "
	}
	for i, word := range words {
		if !isInline(word) {
			switch {
			case len(word) == 1 && strings.Contains(".,;:)]", word):
				space = ""
			case current == "Fl" && word != "|":
				word = "-" + word
			case current == "Xr" && words[i-1] != "Xr":
				word, space = "("+word+")", ""
			}
			put(plain(word))
			continue
		}
		bare := i+1 == len(words) || isInline(words[i+1]) || len(words[i+1]) == 1 && strings.Contains(".,;:", words[i+1])
		switch current = word; {
		case word == "Ns":
			space = ""
		case word == "Xo" || word == "Xc":
			p.extended = word == "Xo" && p.body.Len() == 0
		case word == "Oc":
			text.WriteString("]")
		case word == "Op" || word == "Oo":
			if put("["); word == "Op" {
				closing += "]"
			}
			space = ""
		case bare && word == "Fl": // "Fl Fl all" is --all
			put("-")
			space = ""
		case bare && word == "Nm":
			put(p.program)
		case bare && word == "Ar":
			put("file")
		}
	}
	return text.String() + closing
}

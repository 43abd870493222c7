package train

import (
	"fmt"
	"slices"
	"strings"
)

// A slot is one open value of a row.
type slot struct {
	kind      string
	extension string
	limits
	value string
	// spaced says that the value's spaces read as one name without quotes.
	spaced bool
}

// limits say what the places where a slot stands cannot take.
type limits struct {
	plain    bool // only letters, digits and "_-./"
	pattern  bool // matched as a glob, so no square brackets
	noHome   bool // a tilde would not be expanded
	relative bool // follows another part of a path
	stem     bool // more of a name follows, so it cannot be ".." or "~"
}

func isSlot(name string) bool {
	return slices.Contains([]string{
		"file", "filename", "dir", "name", "n", "k", "pid", "port", "text", "ip", "url", "date", "ext",
		"word", "user", "group", "proc", "service", "pkg", "branch", "image", "host", "var", "iface", "mode",
	}, name)
}

func (s *slot) isPath() bool { return s.kind == "file" || s.kind == "dir" || s.kind == "filename" }

// drawValues gives each slot a value that no other has, where its kind allows.
func (x *expansion) drawValues() {
	for i, s := range x.slots {
		for range tries {
			s.value = x.draw(s)
			if i > 0 && x.chance(50) {
				s.moveBeside(x.slots[i-1])
			}
			if !slices.ContainsFunc(x.slots[:i], func(other *slot) bool { return other.value == s.value }) {
				break
			}
		}
	}
}

// moveBeside gives an absolute path the top folder of another, as the paths of one request often share it.
func (s *slot) moveBeside(other *slot) {
	if !s.isPath() || !other.isPath() || !strings.HasPrefix(s.value, "/") || !strings.HasPrefix(other.value, "/") {
		return
	}
	if top, _, nested := strings.Cut(other.value[1:], "/"); nested {
		s.value = "/" + top + s.value
	}
}

func (d *dice) draw(s *slot) string {
	switch s.kind {
	case "file":
		return d.path(s, d.fileName(s))
	case "filename":
		return d.fileName(s)
	case "dir":
		return d.folder(s)
	case "name":
		return d.stem(s)
	case "word":
		return d.searchWord(s)
	case "text":
		return d.text(s)
	case "n":
		return d.one(d.number(2, 10), d.number(2, 10), d.number(2, 10), d.number(11, 99), d.word("round"), d.word("round"), d.number(11, 999))
	case "k":
		return d.number(2, 6)
	case "pid":
		return d.one(d.number(100, 9999), d.number(1000, 99999))
	case "port":
		return d.one(d.word("port"), d.word("port"), d.number(1024, 9999), d.number(1024, 65535))
	case "ip":
		return d.address()
	case "url":
		return d.url(s)
	case "date":
		return d.date("-")
	case "mode":
		return d.one(d.word("mode"), d.word("mode"), d.one("7", "6", "5", "4")+d.one("7", "6", "5", "4", "0")+d.one("5", "4", "1", "0"))
	case "ext":
		return d.extension()
	}
	if d.chance(60) {
		return d.word(s.kind)
	}
	return d.unlisted(s.kind)
}

// unlisted returns a value of a kind that also has a list of well-known ones.
func (d *dice) unlisted(kind string) string {
	switch kind {
	case "user":
		return d.one(strings.ToLower(d.word("person")), d.invented(), d.noun()+d.number(1, 9))
	case "branch":
		return d.one("", "", "feature/", "fix/") + d.noun() + d.one("", "-"+d.noun(), "-"+d.number(1, 999))
	case "image":
		return d.noun() + d.one("", ":latest", ":"+d.number(1, 20), ":v"+d.number(1, 9), "/"+d.noun())
	case "host":
		return d.one(d.domain(), d.domain(), d.address(), d.noun()+d.number(1, 20))
	case "var":
		return strings.ToUpper(d.one(d.noun(), d.noun()+"_"+d.noun()))
	case "iface":
		return d.one("eth", "wlan", "ens", "eno", "tun", "br") + d.number(0, 9)
	}
	return d.one(d.noun(), d.invented(), d.noun()+"-"+d.noun())
}

func (d *dice) address() string {
	network := d.one("192.168", "192.168", "10.0", "10."+d.number(1, 99), "172."+d.number(16, 31))
	return network + "." + d.one(d.number(0, 2), d.number(0, 254)) + "." + d.number(1, 254)
}

func (d *dice) domain() string {
	return d.one("", "", "", "www.", "api.", d.noun()+".") + d.one("example", d.noun()) + d.one(".com", ".com", ".org", ".net", ".io", ".dev")
}

func (d *dice) url(s *slot) string {
	site := d.one("https://", "https://", "https://", "http://") + d.domain()
	if s.extension == "" && d.chance(30) {
		return site
	}
	return site + d.one("/", "/", "/"+d.noun()+"/") + d.plainStem() + s.extension
}

func (d *dice) date(separator string) string {
	return fmt.Sprintf("%d%s%02d%s%02d", 2015+d.IntN(14), separator, 1+d.IntN(12), separator, 1+d.IntN(28))
}

func (d *dice) searchWord(s *slot) string {
	switch roll := d.IntN(100); {
	case roll < 35:
		return d.word("word")
	case roll < 70:
		return d.noun()
	case roll < 78:
		return strings.ToUpper(d.noun())
	case roll < 86:
		return d.one(title(d.noun()), d.word("person"))
	case roll < 97 || s.plain:
		return d.one(d.noun()+"_"+d.noun(), d.noun()+title(d.noun()), d.noun()+d.number(1, 999))
	}
	return d.word("foreign")
}

func (d *dice) text(s *slot) string {
	words := []string{d.one(d.word("modifier"), d.word("verb"), d.word("word"), d.noun()), d.noun()}
	if d.chance(30) {
		words = append(words, d.one(d.word("word"), d.word("joiner")+" "+d.noun(), d.number(1, 99)))
	}
	text := strings.Join(words, " ")
	switch roll := d.IntN(100); {
	case roll < 15:
		return d.word("phrase")
	case roll < 35:
		return title(text)
	case roll < 40:
		return title(words[0]) + " " + title(words[1])
	case s.plain || roll >= 52:
		return text
	}
	return d.one(title(text)+"!", title(words[0])+", "+title(words[1])+"!", title(words[0])+": "+words[1],
		d.one("it's ", "don't ", "can't ")+text, words[0]+" "+d.word("foreign"))
}

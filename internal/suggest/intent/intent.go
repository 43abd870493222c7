// Package intent reads, without a model, what any answer to a request must
// respect: its names, its numbers and its wording.
package intent

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"saysh/internal/is"
)

// An Intent is what a request spells out.
type Intent struct {
	Text    string
	Names   []Name
	Numbers []int
	// prose is the rest in lower case, with a space on each side of every
	// word, and nameMark for each name.
	prose string
}

const nameMark = "_"

// Read reads a request. stat describes a file, or returns nil if there is none.
func Read(text string, stat func(name string) fs.FileInfo) Intent {
	in := Intent{Text: text, Names: findNames(text, stat)}
	var rest strings.Builder
	from := 0
	for _, name := range in.Names {
		rest.WriteString(text[from:name.start] + " " + nameMark + " ")
		from = name.end
	}
	lower := strings.NewReplacer("n't", " not", "n’t", " not", "sub-", "sub", "sub dir", "subdir").Replace(strings.ToLower(rest.String() + text[from:]))
	in.Numbers = findNumbers(lower)
	in.prose = " " + strings.Join(strings.FieldsFunc(lower, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	}), " ") + " "
	return in
}

// Says reports whether the request, outside its names, holds one of some
// phrases. They are separated by commas, and one that starts with ^ must open the request.
func (in Intent) Says(phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, ",") {
		phrase, opens := strings.CutPrefix(strings.TrimSpace(phrase), "^")
		if phrase != "" && (opens && strings.HasPrefix(in.opening(), " "+phrase+" ") || !opens && strings.Contains(in.prose, " "+phrase+" ")) {
			return true
		}
	}
	return false
}

// opening is the prose from its first word that says anything.
func (in Intent) opening() string {
	prose := in.prose
	for _, filler := range []string{"please", "how do i", "how can i", "how to", "can you", "could you", "i want to", "i need to", "please", "recursively"} {
		if rest, ok := strings.CutPrefix(prose, " "+filler+" "); ok {
			prose = " " + rest
		}
	}
	return prose
}

// Mentions reports whether text stands anywhere in the request, in any case,
// and not just as part of a longer word.
func (in Intent) Mentions(text string) bool {
	request, text := " "+strings.ToLower(in.Text)+" ", strings.ToLower(text)
	for from := 1; text != "" && from < len(request); from++ {
		at := strings.Index(request[from:len(request)-1], text)
		if at < 0 {
			break
		}
		if from += at; !isAlphanumeric(request[from-1]) && !isAlphanumeric(request[from+len(text)]) {
			return true
		}
	}
	return false
}

// Topics returns the stems of the words that say what the request is about.
func (in Intent) Topics() (stems []string) {
	const stemLength = 5
	const common = `the and for all any are its was has how who what which that this with from into than then them each every only not out
		show print display list find get give tell file files folder folders directory current system under name named`
	for word := range strings.FieldsSeq(in.prose) {
		stem := strings.TrimSuffix(word, "s")
		if stem = stem[:min(len(stem), stemLength)]; len(stem) > 2 && !is.OneOf(word, common) && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}

// OnlyLooks reports whether the request asks to see something, and for nothing else.
func (in Intent) OnlyLooks() bool {
	const looking = `^show, ^shows, ^list, ^lists, ^print, ^prints, ^display, ^displays, ^find, ^finds, ^count, ^counts, ^search, ^look,
		^view, ^tell, ^check, ^compare, ^what, ^whats, ^which, ^who, ^where, ^when, ^why, ^how many, ^how much, ^how big, ^how long,
		^how old, ^is, ^are, ^does, ^do i, ^am i`
	const changing = `delete remove erase wipe purge clean clear kill stop restart start terminate move rename copy save write store put
		create make append add redirect output export dump replace change set fix update install uninstall compress zip gzip tar archive
		extract unpack unzip convert chmod chown touch truncate empty run execute give turn disable enable send download upload back
		rm mv cp free close end drop trash rid link sync commit resize shred strip edit`
	if !in.Says(looking) || in.Says("into, to _, to a file, to file, in a file, in place, to the file, to a new") || strings.Contains(in.Text, "> ") && len(in.Numbers) == 0 {
		return false
	}
	// "then" and "and" can bring in a verb that we do not know.
	words := strings.Fields(in.opening())
	return !in.Says("then, them, and it") && !slices.ContainsFunc(strings.Fields(changing), func(verb string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool {
			return word == verb || word == verb+"s" || word == strings.TrimSuffix(verb, "e")+"ing"
		})
	})
}

func isAlphanumeric(c byte) bool { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool        { return c >= '0' && c <= '9' }

package intent

import (
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"saysh/internal/is"
)

// A Name is text that a command must copy from the request.
type Name struct {
	Text string
	Kind Kind
	File fs.FileInfo // nil unless there is a file with this name
	// Example says that it only shows what is meant, as after "such as".
	Example bool

	start, end int // in the request, quotes included
}

// Kind says what a Name stands for.
type Kind int

// The kinds of Name.
const (
	Literal Kind = iota // quoted text, an address or an identifier
	Path
	Pattern // a glob or an extension
)

// longestName is how many words we try to join into the name of a file.
const longestName = 6

func findNames(text string, stat func(string) fs.FileInfo) (names []Name) {
	tokens := tokenize(text)
	word := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return strings.ToLower(strings.Trim(text[tokens[i].start:tokens[i].end], ".,;:!?()"))
	}
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.quoted {
			_, size := utf8.DecodeRuneInString(text[t.start:])
			if inner := text[t.start+size : t.end-size]; strings.TrimSpace(inner) != "" {
				kind, _ := classify(inner, stat)
				names = append(names, Name{Text: inner, Kind: kind, File: stat(inner), start: t.start, end: t.end})
			}
			continue
		}
		if words := dictated(i, word); words > 0 {
			end := tokens[i+words-1].end
			names, i = append(names, Name{Text: text[t.start:end], start: t.start, end: end}), i+words-1
			continue
		}
		if name, words := existingName(text, tokens[i:], stat); words > 1 {
			names, i = append(names, name), i+words-1
			continue
		}
		name := nameAt(text, t.start, t.end, stat)
		kind, evident := classify(name.Text, stat)
		switch name.Kind = kind; {
		case name.Text == "":
		case evident && (len(tokens) > 1 || name.File != nil || isASCII(name.Text)):
			names = append(names, name)
		case name.File != nil && len(name.Text) > 1 && !is.OneOf(word(i), "the this that all each my home root current") &&
			(!isASCII(name.Text) || is.OneOf(word(i-1), "in under into inside from below") || is.OneOf(word(i+1), "folder directory dir")):
			name.Kind = Path
			names = append(names, name)
		case is.OneOf(word(i-1), "named called") && !is.OneOf(word(i), "after with like as by in from for the a an on something exactly either") && word(i+1) == "":
			names = append(names, name)
		}
	}
	for i, name := range names {
		before := strings.Fields("^ " + strings.ToLower(text[:name.start]))
		last := trimPunctuation(before[len(before)-1])
		names[i].Example = name.Kind != Pattern && (is.OneOf(last, "like e.g example") || last == "as" && before[len(before)-2] == "such")
	}
	return names
}

// dictated returns how many words from the ith are a sentence to be written
// somewhere, as in "append don't forget to todo.md". Only a contraction at its
// start tells such a sentence from a description.
func dictated(i int, word func(int) string) (words int) {
	subject, _, contracted := strings.Cut(word(i), "'")
	if !contracted || !is.OneOf(subject, "it i we you that let don can won") || !is.OneOf(word(i-1), "write append echo line text message") {
		return 0
	}
	for n := 1; word(i+n+1) != ""; n++ {
		if is.OneOf(word(i+n), "to into in") && hasExtension(word(i+n+1)) {
			return n
		}
	}
	return 0
}

// existingName returns the longest run of tokens that names a file.
func existingName(text string, tokens []token, stat func(string) fs.FileInfo) (name Name, words int) {
	for words = min(len(tokens), longestName); words > 1; words-- {
		// A path is cleaned before it is looked up, and "a b/.." would be found.
		if name = nameAt(text, tokens[0].start, tokens[words-1].end, stat); name.File != nil && !strings.Contains(name.Text, "/..") &&
			name.end > tokens[words-1].start {
			name.Kind = Path
			return name, words
		}
	}
	return Name{}, 0
}

// nameAt takes a stretch of text without the sentence's punctuation, unless a file has that too.
func nameAt(text string, start, end int, stat func(string) fs.FileInfo) Name {
	whole := text[start:end]
	for _, candidate := range []string{whole, strings.TrimRight(whole, ".,;:!?")} {
		if candidate != trimPunctuation(whole) && !strings.HasSuffix(candidate, ".") {
			if info := stat(candidate); info != nil {
				return Name{Text: candidate, File: info, start: start, end: start + len(candidate)}
			}
		}
	}
	trimmed := trimPunctuation(whole)
	start += strings.Index(whole, trimmed)
	return Name{Text: trimmed, File: stat(trimmed), start: start, end: start + len(trimmed)}
}

func trimPunctuation(word string) string {
	if strings.HasSuffix(word, "/..") || word == ".." {
		return word
	}
	return strings.TrimSuffix(strings.TrimRight(strings.TrimLeft(word, `("'`), `.,;:!?)"'。，？`), "'s")
}

// classify says what a word stands for, and whether its form alone shows that it is a name.
func classify(word string, stat func(string) fs.FileInfo) (kind Kind, evident bool) {
	first, _, nested := strings.Cut(word, "/")
	switch {
	case word == "" || word == "/" || word == "*" || word[0] == '-' || word[0] == '$' || is.OneOf(strings.ToLower(word), "e.g i.e a.m p.m node.js"):
		return Literal, false
	case strings.Contains(word, "://"), strings.Contains(word[1:], "@"), strings.Count(word, ".") == 3 && strings.Trim(word, "0123456789./:") == "":
		return Literal, true
	case strings.Contains(word, "*"), word[0] == '.' && !nested && stat(word) == nil && word != "..":
		return Pattern, true
	case hasExtension(word), word[0] == '/', word[0] == '~' && nested, strings.HasSuffix(word, "/"), !utf8.ValidString(word), nested && stat(first) != nil:
		return Path, true
	case stat(word) != nil:
		return Path, strings.ContainsAny(word, "_.")
	}
	return Literal, strings.Contains(strings.Trim(word, "_"), "_")
}

func hasExtension(word string) bool {
	extension := strings.TrimPrefix(path.Ext(word), ".")
	return extension != "" && len(extension) <= 7 && strings.Trim(extension, "0123456789") != "" && (!isDigit(extension[0]) || extension == "7z") &&
		!strings.ContainsFunc(extension, func(r rune) bool { return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) })
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

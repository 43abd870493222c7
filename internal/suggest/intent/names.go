package intent

import (
	"io/fs"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Name is text that a command must copy from the request.
type Name struct {
	Text string
	Kind Kind
	File fs.FileInfo // nil unless there is a file with this name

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

type token struct {
	start, end int
	quoted     bool
}

func findNames(text string, stat func(string) fs.FileInfo) (names []Name) {
	tokens := tokenize(text)
	word := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return strings.ToLower(trimPunctuation(text[tokens[i].start:tokens[i].end]))
	}
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.quoted {
			_, size := utf8.DecodeRuneInString(text[t.start:])
			if inner := text[t.start+size : t.end-size]; strings.TrimSpace(inner) != "" {
				kind, _ := classify(inner, stat)
				names = append(names, Name{inner, kind, stat(inner), t.start, t.end})
			}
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
		case name.File != nil && len(name.Text) > 1 && !oneOf(word(i), "the this that all each my home root current") &&
			(!isASCII(name.Text) || oneOf(word(i-1), "in under into inside from below") || oneOf(word(i+1), "folder directory dir")):
			name.Kind = Path
			names = append(names, name)
		case oneOf(word(i-1), "named called") && !oneOf(word(i), "after with like as by in from for the a an on something exactly either") && word(i+1) == "":
			names = append(names, name)
		}
	}
	return names
}

// tokenize splits a request at white space, except inside quotes. An
// apostrophe within a word neither opens nor closes any.
func tokenize(text string) (tokens []token) {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(r) {
			at += size
			continue
		}
		t := token{start: at, end: len(text)}
		if end := closingQuote(text, at+size, r); end > 0 {
			t.end, t.quoted = end, true
		} else if length := strings.IndexFunc(text[at:], unicode.IsSpace); length > 0 {
			t.end = at + length
		}
		tokens, at = append(tokens, t), t.end
	}
	return tokens
}

func closingQuote(text string, from int, opening rune) (end int) {
	closing, ok := map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': "”", '‘': "’", '「': "」"}[opening]
	for ok {
		length := strings.Index(text[from:], closing)
		if length < 0 {
			break
		}
		if from += length + len(closing); from == len(text) || !isAlphanumeric(text[from]) {
			return from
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
	case word == "" || word == "/" || word == "*" || word[0] == '-' || word[0] == '$' || oneOf(strings.ToLower(word), "e.g i.e a.m p.m node.js"):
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

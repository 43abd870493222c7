package predict

import (
	"slices"
	"strings"
)

// Longer requests and commands are read only this far, which bounds the time of a prediction.
const (
	maxSourceBytes = 600
	maxWords       = 48
	maxSimilar     = 2
)

// A request is what an answer is predicted from.
type request struct {
	text    string
	words   []word
	cores   coreSet
	cues    []Key // what the words mean, each once
	phrases []Key // pairs of cues
	similar []command
}

// A word is a word of the request, without the quotes and punctuation around it.
type word struct {
	text       string
	start      int
	cores      coreSet
	quoting    quoting
	shape, cue Key
	isValue    bool // it looks like something to copy
	isFiller   bool
	spots      []spot
}

type quoting Key

const (
	bare quoting = iota
	opensQuote
	inQuote
)

func newRequest(text string, similar []string) *request {
	r := &request{text: text[:min(len(text), maxSourceBytes)]}
	r.cores = coresOf(r.text)
	r.readWords()
	previous := Key(0)
	for i := range r.words {
		w := &r.words[i]
		w.findSpots()
		if w.text == "the" || w.text == "a" {
			continue
		}
		r.phrases = appendNew(r.phrases, previous.With(w.cue))
		r.cues, previous = appendNew(r.cues, w.cue), w.cue
		if dot := strings.LastIndexByte(w.text, '.'); dot >= 0 {
			r.cues = appendNew(r.cues, KeyOf(w.text[dot:]))
		}
	}
	for _, text := range similar[max(0, len(similar)-maxSimilar):] {
		r.similar = append(r.similar, newCommand(text[:min(len(text), maxSourceBytes)]))
	}
	return r
}

func appendNew(keys []Key, key Key) []Key {
	if slices.Contains(keys, key) {
		return keys
	}
	return append(keys, key)
}

func (r *request) readWords() {
	const quotes = "'\"`‘’“”"
	at, quoted := 0, false
	for field := range strings.FieldsSeq(r.text) {
		at += strings.Index(r.text[at:], field)
		opened := strings.TrimLeft(field, quotes+"(")
		w := word{start: at + len(field) - len(opened)}
		switch {
		case strings.ContainsAny(field[:len(field)-len(opened)], quotes):
			w.quoting, quoted = opensQuote, true
		case quoted:
			w.quoting = inQuote
		}
		unstopped := strings.TrimRight(opened, ".,;:?!)")
		if w.text = strings.TrimRight(unstopped, quotes); w.text != unstopped {
			quoted = false
		} else if quoted || w.text == "" {
			w.text = opened
		}
		if at += len(field); w.text != "" && len(r.words) < maxWords {
			w.describe()
			r.words = append(r.words, w)
		}
	}
}

func (w *word) describe() {
	const stemLength = 6
	shape := shapeOf(w.text)
	plain := shape == "a" || shape == "Aa" || shape == "A" || shape == "a-a"
	w.cores, w.shape = coresOf(w.text), KeyOf(shape).With(Key(w.quoting))
	w.isValue = !plain || w.quoting != bare
	if w.cue = w.shape; w.isValue {
		return
	}
	lower := strings.ToLower(w.text)
	if w.isFiller = isFiller(lower); len(lower) > 3 {
		lower = strings.TrimSuffix(lower, "s")
	}
	w.cue = KeyOf(lower[:min(len(lower), stemLength)])
}

// shapeOf sorts a word into a kind, such as "/a.a" for the whole path of a file.
func shapeOf(text string) string {
	var shape []byte
	for _, c := range []byte(text) {
		switch {
		case c >= 'A' && c <= 'Z':
			c = 'A'
		case classOf(c) == letter:
			c = 'a'
		case classOf(c) == digit:
			c = '0'
		}
		if len(shape) == 0 || shape[len(shape)-1] != c {
			shape = append(shape, c)
		}
	}
	if len(shape) <= 3 && !strings.Contains(text[1:], "/") && shape[0] != '/' {
		return string(shape)
	}
	kind := []byte{shape[0], '+'}
	name := shape[strings.LastIndexByte(string(shape), '/')+1:]
	if shape[0] != '/' && len(name) < len(shape) {
		kind = append(kind, '/')
	}
	for _, c := range []byte(".*:@=") {
		if slices.Contains(name, c) {
			kind = append(kind, c)
		}
	}
	return string(kind)
}

// isFiller knows the words that are so seldom copied that scoring them wastes time.
func isFiller(word string) bool {
	switch word {
	case "the", "a", "an", "of", "in", "to", "and", "for", "from", "with", "that", "is", "are", "on", "it", "its", "by", "than",
		"my", "me", "i", "this", "their", "them", "into", "under", "every", "each", "files", "directory", "folder", "how", "what":
		return true
	}
	return false
}

// cue returns the cue of a word, or 0 beyond either end.
func (r *request) cue(i int) Key {
	if i < 0 || i >= len(r.words) {
		return 0
	}
	return r.words[i].cue
}

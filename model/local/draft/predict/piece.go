// Package predict says which piece of text comes next in the answer to a
// request. It is a log-linear model: contexts of the answer and the request
// vote for the pieces of a Table, and pieces that could be copied from the
// request compete with those on their features.
package predict

// End is the piece that follows a whole command.
const End = "\n"

type class uint8

const (
	mark class = iota
	letter
	digit
	space
)

func classOf(c byte) class {
	switch {
	case c|0x20 >= 'a' && c|0x20 <= 'z', c >= 0x80:
		return letter
	case c >= '0' && c <= '9':
		return digit
	case c <= ' ':
		return space
	}
	return mark
}

func alphanumeric(c byte) bool { return classOf(c) == letter || classOf(c) == digit }

// FirstPiece returns the run of letters, digits or marks that starts text, with
// one space before it, or one mark before letters. The usual tokenizers also cut
// wherever this does, so a piece has the same tokens alone as in a command.
func FirstPiece(text string) string {
	if len(text) < 2 {
		return text
	}
	first, second := classOf(text[0]), classOf(text[1])
	if first == space && second == space {
		return text[:1]
	}
	if first != second && first != space && (first != mark || second != letter) {
		return text[:1]
	}
	end := 2
	for end < len(text) && classOf(text[end]) == second {
		end++
	}
	return text[:end]
}

// splitPiece parts a piece's letters or digits from what comes before them.
func splitPiece(piece string) (marks, core string) {
	i := 0
	for i < len(piece) && !alphanumeric(piece[i]) {
		i++
	}
	return piece[:i], piece[i:]
}

// A Key is the hash of a context or of a feature.
type Key uint64

// With returns the key of both k and other, in that order.
func (k Key) With(other Key) Key {
	mixed := (k*0x9e3779b97f4a7c15 + other + 1) * 0xd6e8feb86659fd93
	return mixed ^ mixed>>32
}

// KeyOf hashes text.
func KeyOf(text string) Key {
	key := Key(len(text))
	for i := range len(text) {
		key = (key ^ Key(text[i])) * 0x100000001b3
	}
	return key.With(0)
}

func flag(set bool) Key {
	if set {
		return 1
	}
	return 0
}

// A coreSet is a Bloom filter of runs of letters or digits.
type coreSet [8]uint64

func (s *coreSet) add(core string) {
	key := KeyOf(core)
	s[key>>6&7] |= 1 << (key & 63)
	s[key>>15&7] |= 1 << (key >> 9 & 63)
}

func coresOf(text string) (set coreSet) {
	for text != "" {
		piece := FirstPiece(text)
		if _, core := splitPiece(piece); core != "" {
			set.add(core)
		}
		text = text[len(piece):]
	}
	return set
}

func (s *coreSet) covers(other *coreSet) bool {
	for i, bits := range other {
		if bits&^s[i] != 0 {
			return false
		}
	}
	return true
}

package train

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A marker holds a slot's place until its value is drawn. It is a valid shell
// name, so a command parses with it, and no word that noise would alter.
const (
	markerStart  = "Z_q_"
	markerLength = len(markerStart) + 2
	maxSlots     = 100
	maxRules     = 500
)

var errTooLarge = errors.New("entry expands to too many parts")

// A pair is a request and its command, or matching parts of them.
type pair struct{ request, command string }

// An expansion turns an entry into a pair with a marker for each slot.
type expansion struct {
	*dice
	slots []*slot
	rules int
}

// A binding is the value that an entry has given to a reference.
type binding struct {
	identity
	pair
}

func (x *expansion) expand(e *entry, w wording) (pair, error) {
	var bound []binding
	request, err := x.render(w.template, &bound, func(p pair) string { return p.request })
	if err != nil {
		return pair{}, err
	}
	command, err := x.render(e.command, &bound, func(p pair) string { return p.command })
	return pair{request, command}, err
}

func (x *expansion) render(t template, bound *[]binding, side func(pair) string) (string, error) {
	var out []byte
	for _, p := range t {
		var err error
		text := p.text
		switch {
		case p.choices != nil:
			text, err = x.render(pick(x.dice, p.choices), bound, side)
		case p.ref != nil:
			var value pair
			value, err = x.resolve(p.ref, bound)
			text = side(value)
		}
		if err != nil {
			return "", err
		}
		// An empty value would leave two spaces.
		if len(out) > 0 && out[len(out)-1] == ' ' {
			text = strings.TrimPrefix(text, " ")
		}
		out = append(out, text...)
	}
	return string(out), nil
}

func (x *expansion) resolve(ref *reference, bound *[]binding) (value pair, err error) {
	if i := slices.IndexFunc(*bound, func(b binding) bool { return b.identity == ref.identity }); i >= 0 {
		return (*bound)[i].pair, nil
	}
	repeats := func(b binding) bool {
		return b.command == value.command && (b.name == ref.name || value.command != "")
	}
	for range tries {
		if value, err = x.fresh(ref); err != nil || !slices.ContainsFunc(*bound, repeats) {
			break
		}
	}
	*bound = append(*bound, binding{ref.identity, value})
	return value, err
}

func (x *expansion) fresh(ref *reference) (pair, error) {
	if x.rules++; x.rules > maxRules || len(x.slots) == maxSlots {
		return pair{}, errTooLarge
	}
	if ref.rule != nil {
		e := x.weighted(ref.rule.entries)
		return x.expand(e, pick(x.dice, e.wordings))
	}
	if ref.within && x.chance(35) {
		if x.chance(30) {
			return pair{"", "."}, nil
		}
		return pair{x.word("here"), "."}, nil
	}
	marker := fmt.Sprintf("%s%02d", markerStart, len(x.slots))
	x.slots = append(x.slots, &slot{kind: ref.name, extension: ref.extension})
	if ref.within {
		return pair{strings.Replace(x.word("within"), "X", marker, 1), marker}, nil
	}
	return pair{marker, marker}, nil
}

// A mention is a marker in a request or command, with the text around it.
type mention struct {
	*slot
	before, after string
}

func (x *expansion) mentions(text string) []mention {
	var found []mention
	for at := 0; ; at += markerLength {
		next := strings.Index(text[at:], markerStart)
		if next < 0 {
			return found
		}
		at += next
		end := at + markerLength
		if end > len(text) {
			return found
		}
		if number, err := strconv.ParseUint(text[end-2:end], 10, 8); err == nil && int(number) < len(x.slots) {
			found = append(found, mention{x.slots[number], text[:at], text[end:]})
		}
	}
}

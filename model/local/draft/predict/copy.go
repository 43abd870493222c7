package predict

import (
	"math/bits"
	"strings"
)

// CopyWeights is the number of weights that the features of copies are hashed to.
const CopyWeights = 1 << 19

// A Copy is a piece that could be taken from the request or a similar command.
// The one without a Piece stands for whatever nothing predicts.
type Copy struct {
	Piece    string
	Features [14]uint32 // each below CopyWeights
}

func newCopy(piece string, kind Key, features ...Key) Copy {
	c := Copy{Piece: piece}
	for i := range c.Features {
		key := kind<<8 + Key(i)
		if i < len(features) {
			key += features[i] * 0x9e3779b97f4a7c15
		}
		c.Features[i] = uint32(key * 0xd6e8feb86659fd93 >> 40 % CopyWeights)
	}
	return c
}

// The kinds of Copy.
const (
	unpredicted Key = iota
	starting
	continuing
	repeating
)

// A spot is a way to copy from a word of the request.
type spot struct {
	piece  string
	offset int    // in the word
	lead   string // what the piece has before the word's own text
	way    Key    // the lead and the part of the word, if a copy can start here
}

func (w *word) findSpots() {
	w.addStarts(w.text, 0, "whole")
	if name := strings.LastIndexByte(w.text, '/') + 1; name > 0 && name < len(w.text) {
		w.addStarts(w.text[name:], name, "name")
	}
	if lower := strings.ToLower(w.text); !w.isValue && lower != w.text {
		w.addStarts(lower, 0, "lower")
	}
	for i := 1; i < len(w.text); i++ {
		if classOf(w.text[i]) != classOf(w.text[i-1]) {
			w.spots = append(w.spots, spot{piece: FirstPiece(w.text[i:]), offset: i})
		}
	}
}

func (w *word) addStarts(text string, offset int, part string) {
	leads := []string{" ", "", "/", "=", ":", "."}
	switch {
	case classOf(text[0]) == mark:
		leads = []string{" ", "", " '", ` "`, "="}
	case classOf(text[0]) == digit, w.isFiller:
		leads = leads[:2]
	}
	for _, lead := range leads {
		w.spots = append(w.spots, spot{FirstPiece(lead + text), offset, lead, KeyOf(part).With(KeyOf(lead))})
	}
}

// A command is a similar command, in pieces.
type command struct {
	text   string
	pieces []string
	cores  []coreSet
}

func newCommand(text string) command {
	c := command{text: text}
	for text += End; text != ""; {
		piece := FirstPiece(text)
		c.pieces, c.cores, text = append(c.pieces, piece), append(c.cores, coresOf(piece)), text[len(piece):]
	}
	return c
}

// Copies appends what could be copied next.
func (s *State) Copies(copies []Copy) []Copy {
	copies = append(copies, newCopy("", unpredicted, s.tail, s.program, KeyOf(s.open)))
	copies = s.copiesOfRequest(copies)
	for i := range s.request.similar {
		copies = s.copiesOfCommand(copies, &s.request.similar[i])
	}
	return copies
}

func (s *State) copiesOfRequest(copies []Copy) []Copy {
	r, pending, quote := s.request, s.pending(), s.quote()
	skeleton := KeyOf(s.word)
	here := skeleton.With(s.words[0])
	inProgram, afterOption := s.program.With(skeleton), s.keywords[0].With(skeleton)
	last, earlierUsed := space, false
	if s.answer != "" {
		last = classOf(s.answer[len(s.answer)-1])
	}
	for i := range r.words {
		w := &r.words[i]
		used := s.cores.covers(&w.cores)
		status := flag(used) + 2*flag(i == pending) + 4*flag(earlierUsed)
		before, after := r.cue(i-1), r.cue(i+1)
		earlierUsed = used
		for _, p := range w.spots {
			if first := classOf(p.piece[0]); first == last && first != space || p.lead != "" && p.lead[0] != ' ' && last == mark {
				continue // it would not be a piece of its own
			}
			matched := 0
			if source, ok := strings.CutSuffix(r.text[:w.start+p.offset], p.lead); ok {
				matched = commonSuffix(s.answer, source)
			}
			match := Key(bits.Len(uint(min(matched, 16))))
			piece := p.piece
			if quote != 0 && !alphanumeric(piece[len(piece)-1]) && p.offset+len(piece)-len(p.lead) == len(w.text) {
				piece += string(quote)
			}
			switch {
			case p.way == 0 && matched > 0:
				match = match.With(flag(matched >= p.offset))
				next, kind := KeyOf(piece), Key(classOf(piece[0])).With(Key(classOf(piece[len(piece)-1])))
				copies = append(copies, newCopy(piece, continuing,
					match.With(status), match.With(w.shape).With(kind), match.With(kind).With(flag(used)), next.With(match),
					s.tail.With(match).With(kind), here.With(kind), inProgram.With(kind).With(w.shape), next.With(afterOption),
					before.With(flag(matched >= p.offset)).With(inProgram), before.With(here), after.With(here), status.With(inProgram)))
			case p.way != 0 && (!w.isFiller || matched > 1):
				way := p.way.With(w.shape)
				copies = append(copies, newCopy(piece, starting,
					way.With(status).With(match), way.With(match).With(KeyOf(s.open)).With(s.tail), way.With(here).With(s.program),
					way.With(inProgram).With(status), way.With(afterOption), p.way.With(here).With(status),
					w.cue.With(flag(used)), w.cue.With(p.way).With(s.tail), before.With(w.shape), after.With(w.shape),
					before.With(p.way).With(afterOption), after.With(p.way).With(afterOption), before.With(p.way).With(inProgram),
					before.With(r.cue(i-2)).With(s.program)))
			}
		}
	}
	return copies
}

// copiesOfCommand offers the pieces that follow what the answer ends in, and the
// first words of those that the answer lacks, where it might rejoin the command.
func (s *State) copiesOfCommand(copies []Copy, c *command) []Copy {
	const maxSkipped = 4
	at, lacking := 0, Key(0)
	for i, piece := range c.pieces {
		matched := commonSuffix(s.answer, c.text[:at])
		follows := i == 0 && s.answer == "" || i > 0 && matched >= len(strings.TrimPrefix(c.pieces[i-1], " "))
		match := Key(bits.Len(uint(min(matched, 32)))).With(flag(follows)).With(flag(matched == at))
		// Marks count as used when the letters after them are.
		ahead := i
		for ahead+1 < len(c.pieces) && c.cores[ahead] == (coreSet{}) {
			ahead++
		}
		used := s.cores.covers(&c.cores[ahead])
		if follows || lacking < maxSkipped && (!used || ahead == len(c.pieces)-1) {
			next, status := KeyOf(piece), min(lacking, maxSkipped).With(flag(used))
			kind := Key(classOf(piece[0])).With(Key(classOf(piece[len(piece)-1]))).With(flag(piece == End))
			copies = append(copies, newCopy(piece, repeating,
				match.With(status), match.With(kind), next.With(flag(follows)), kind.With(s.tail).With(flag(follows)),
				status.With(kind).With(flag(follows)), next.With(s.tail), kind.With(KeyOf(s.open)).With(flag(follows)),
				flag(s.pending() >= 0).With(kind).With(match), s.request.cue(0).With(kind).With(flag(follows))))
		}
		if at += len(piece); !used && ahead == i {
			lacking++
		}
	}
	return copies
}

func commonSuffix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

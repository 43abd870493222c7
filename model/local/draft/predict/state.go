package predict

import "strings"

// A State is a request and the answer so far. Besides the last pieces it keeps
// the answer's skeleton: its words, with "@" for a name and "#" for a number
// that came from the request. Idioms show there whatever values they hold.
type State struct {
	request *request
	answer  string
	cores   coreSet
	pieces  [3]Key // the latest first, as in words and keywords
	tail    Key    // the last piece as the skeleton has it

	word     string // the skeleton of the last word, which may go on
	words    [3]Key // those before it
	skeleton Key    // all of them
	keywords [6]Key // the programs and options among them

	program, earlierProgram Key
	namesProgram            bool   // the last word does
	open                    string // quotes and brackets
	style                   Key    // the last kind of quote that was opened
}

// Start returns the state before an answer, which is expected to resemble any similar commands.
func Start(request string, similar ...string) State {
	return State{request: newRequest(request, similar), namesProgram: true}
}

// Then returns the state after one more piece.
func (s State) Then(piece string) State {
	const remembered = 64
	s.answer = s.answer[max(0, len(s.answer)-remembered):] + piece
	s.tail = KeyOf(piece)
	push(s.pieces[:], s.tail)

	marks, core := splitPiece(piece)
	if rest, spaced := strings.CutPrefix(marks, " "); spaced {
		s.endWord()
		marks = rest
	}
	s.nest(marks)
	s.word = s.word[max(0, len(s.word)-remembered):] + strings.ReplaceAll(marks, `"`, "'")
	if core != "" {
		s.addCore(core)
	}
	if strings.HasSuffix(marks, "$(") {
		s.word, s.namesProgram = "", true
	}
	if s.namesProgram && s.word != "" {
		s.program = KeyOf(s.word)
	}
	return s
}

func push(latestFirst []Key, key Key) {
	copy(latestFirst[1:], latestFirst)
	latestFirst[0] = key
}

func (s *State) addCore(core string) {
	var this coreSet
	this.add(core)
	s.cores.add(core)
	isOption := s.word == "-" || s.word == "--"
	switch {
	case !s.request.cores.covers(&this), classOf(core[0]) == letter && (isOption || s.namesProgram && s.word == ""):
		s.word += core
		return
	case classOf(core[0]) == digit && !strings.HasSuffix(strings.TrimRight(s.word, "/._-"), "@"):
		s.word = strings.TrimSuffix(s.word, "#.") + "#"
	default:
		s.word = strings.TrimRight(s.word, "/._-~@") + "@"
	}
	s.tail = Key(s.word[len(s.word)-1])
}

func (s *State) endWord() {
	key := KeyOf(s.word)
	push(s.words[:], key)
	s.skeleton = s.skeleton.With(key)
	if s.namesProgram || strings.HasPrefix(s.word, "-") {
		push(s.keywords[:], key)
	}
	switch s.word {
	case "|", "&&", "||", "sudo", "xargs", "-exec", "do", "then":
		s.namesProgram = s.quote() == 0
	default:
		s.namesProgram = s.quote() == 0 && strings.HasSuffix(s.word, ";") && s.word != `\;`
	}
	if s.word = ""; s.namesProgram {
		s.program, s.earlierProgram = 0, s.program
	}
}

// nest keeps track of what is open.
func (s *State) nest(marks string) {
	const openers, closers, maxDepth = `'"({[`, `'")}]`, 8
	for i := range len(marks) {
		c := marks[i]
		if closer := strings.IndexByte(closers, c); closer >= 0 && strings.HasSuffix(s.open, openers[closer:closer+1]) {
			s.open = s.open[:len(s.open)-1]
		} else if strings.IndexByte(openers, c) >= 0 && len(s.open) < maxDepth {
			if s.open += marks[i : i+1]; s.open == "'" || s.open == `"` {
				s.style = Key(c)
			}
		}
	}
}

// quote returns the outermost open quote, or 0.
func (s *State) quote() byte {
	if i := strings.IndexAny(s.open, `'"`); i >= 0 {
		return s.open[i]
	}
	return 0
}

// pending returns the index of the request's first value that the answer lacks, or -1.
func (s *State) pending() int {
	for i := range s.request.words {
		if w := &s.request.words[i]; w.isValue && !s.cores.covers(&w.cores) {
			return i
		}
	}
	return -1
}

// Contexts appends the keys that vote on the next piece: first those of the
// answer, whose number it also returns, and then those of the request's words.
func (s *State) Contexts(keys []Key) (all []Key, ofAnswer int) {
	word, open := KeyOf(s.word), KeyOf(s.open)
	tail := s.tail.With(flag(s.namesProgram))
	inProgram, afterWord := s.program.With(tail), word.With(s.words[0])
	var value, beforeValue Key
	if i := s.pending(); i >= 0 {
		value, beforeValue = s.request.words[i].shape, s.request.cue(i-1)
	}
	for kind, key := range [...]Key{
		open,
		s.pieces[0],
		s.pieces[0].With(s.pieces[1]),
		s.pieces[0].With(s.pieces[1]).With(s.pieces[2]),
		tail.With(open),
		word.With(open),
		afterWord,
		afterWord.With(s.words[1]),
		afterWord.With(s.words[1]).With(s.words[2]),
		word.With(s.skeleton),
		inProgram,
		afterWord.With(s.program).With(open),
		inProgram.With(s.earlierProgram),
		word.With(s.keywords[0]).With(s.program),
		afterWord.With(s.style),
		value.With(tail),
		value.With(afterWord).With(s.program),
		value.With(beforeValue).With(inProgram),
	} {
		keys = append(keys, key.With(Key(kind)))
	}
	for _, keyword := range s.keywords {
		if keyword != 0 {
			keys = append(keys, keyword.With(inProgram))
		}
	}
	ofAnswer = len(keys)
	here := afterWord.With(s.program)
	for _, cue := range s.request.cues {
		keys = append(keys, cue.With(tail), cue.With(inProgram), cue.With(here))
	}
	for _, phrase := range s.request.phrases {
		keys = append(keys, phrase.With(inProgram))
	}
	return keys, ofAnswer
}

// cue returns the cue of a word, or 0 beyond either end.
func (r *request) cue(i int) Key {
	if i < 0 || i >= len(r.words) {
		return 0
	}
	return r.words[i].cue
}

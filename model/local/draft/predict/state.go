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
	s.namesProgram = s.quote() == 0 && introducesProgram(s.word)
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

func introducesProgram(word string) bool {
	switch word {
	case "|", "&&", "||", "sudo", "xargs", "-exec", "do", "then":
		return true
	}
	return strings.HasSuffix(word, ";") && word != `\;`
}

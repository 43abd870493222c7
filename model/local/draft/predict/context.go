package predict

// Contexts appends the keys that vote on the next piece.
func (s *State) Contexts(keys []Key) []Key {
	word, open := KeyOf(s.word), KeyOf(s.open)
	tail := s.tail.With(flag(s.namesProgram))
	inProgram, afterWord := s.program.With(tail), word.With(s.words[0])
	var value Key
	if i := s.pending(); i >= 0 {
		value = s.request.words[i].shape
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
	} {
		keys = append(keys, key.With(Key(kind)))
	}
	for _, keyword := range s.keywords {
		if keyword != 0 {
			keys = append(keys, keyword.With(inProgram))
		}
	}
	for i := range s.request.words {
		if w := &s.request.words[i]; w.isValue && !s.cores.covers(&w.cores) {
			lacking := w.shape.With(inProgram)
			keys = append(keys, lacking.With(s.request.cue(i+1)), s.request.cue(i-1).With(lacking), w.shape.With(afterWord))
		}
	}
	place := s.place()
	for _, cue := range s.request.cues {
		if keys = append(keys, cue.With(place)); s.answer != "" {
			keys = append(keys, cue.With(inProgram))
		}
		if s.words[0] != 0 && s.words[0] != s.program {
			keys = append(keys, cue.With(afterWord.With(s.program)))
		}
	}
	for _, phrase := range s.request.phrases {
		keys = append(keys, phrase.With(inProgram))
	}
	return keys
}

// place tells apart only the start, a program after it, an option's name, a quoted text and the rest.
func (s *State) place() Key {
	switch {
	case s.answer == "":
		return 1
	case introducesProgram(s.word):
		return 2
	case s.word == "-" || s.word == "--":
		return 3
	case s.quote() != 0:
		return 4
	}
	return 5
}

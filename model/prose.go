package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isProse tells a sentence from a command by its first word, since most
// sentences parse as shell.
func isProse(line string) bool {
	words := strings.Fields(line)
	if len(words) == 0 {
		return false
	}
	first := words[0]
	if strings.ContainsAny(first, "=/$({[<>|;") {
		return false
	}
	initial, _ := utf8.DecodeRuneInString(first)
	switch {
	case initial > unicode.MaxASCII, strings.HasPrefix(first, "**"):
		return true
	case unicode.IsLetter(initial) && strings.ContainsAny(first[len(first)-1:], ",.:!?"):
		return true
	case unicode.IsUpper(initial):
		return !capitalisedProgram(first) && (len(words) == 1 || !strings.HasPrefix(words[1], "-"))
	}
	stem, _, _ := strings.Cut(first, "'")
	return slices.Contains(sentenceOpeners, stem)
}

var sentenceOpeners = []string{
	"a", "an", "hello", "here", "hi", "i", "it", "maybe", "no", "please", "run", "sorry", "sure",
	"that", "the", "there", "this", "to", "try", "unfortunately", "use", "we", "you",
}

func capitalisedProgram(word string) bool {
	return slices.Contains([]string{"R", "Rscript", "VBoxManage", "Xorg", "Xvfb"}, word)
}

// isRefusal reports whether a line declines the request, in which case any
// command that it goes on to quote is not an answer.
func isRefusal(line string) bool {
	lower := strings.ToLower(line)
	return isProse(line) && slices.ContainsFunc(
		[]string{"sorry", "cannot", "can't", "can’t", "won't", "unable", "never", "do not", "don't"},
		func(word string) bool { return strings.Contains(lower, word) })
}

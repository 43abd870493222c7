package host

import (
	"cmp"
	"strings"

	"saysh/internal/host/manual"
	"saysh/internal/is"
	"saysh/safety"
)

// flag reads a word that starts with a dash.
func (r *reader) flag(arg safety.Arg) {
	text := arg.Text
	name, _, hasValue := strings.Cut(text, "=")
	entry, found := r.lookUp(name)
	switch {
	case name == "-":
	case found && (entry.Meaning != "" || len(name) == 2 || name[1] == '-' || r.program == "find"):
		r.add(text, entry, !hasValue)
	case strings.Trim(text, "-0123456789") == "": // as in head -5
		if entry, _ := r.lookUp("-n"); is.OneOf(r.program, "head tail git") {
			r.add(text, entry, false)
		}
	case !arg.Known || strings.ContainsAny(name, " \n") && name[1] == '-':
	case name[1] == '-':
		if entry, found = r.longVariant(name); found {
			r.add(text, entry, !hasValue)
		} else {
			r.unknown(name)
		}
	case r.program == "find" && strings.HasPrefix(name, "-newer") && r.has("-newerXY"):
		entry, _ = r.lookUp("-newerXY")
		r.add(text, entry, true)
	case r.program == "find" && strings.Trim(name[1:], "HLPEXdsxO123") != "", is.OneOf(r.program, "openssl ffmpeg convert magick gcc java go kill chmod"):
		r.unknown(text)
	default:
		strict := r.strict
		r.strict = strict && !found && !r.hasLongSingleDashFlags()
		r.cluster(text[1:], "-")
		r.strict = strict
	}
}

// hasLongSingleDashFlags reports whether a word such as -header may be one flag and not several.
func (r *reader) hasLongSingleDashFlags() bool {
	count := 0
	for name, entry := range r.documents[0].Entries {
		if len(name) > 4 && name[0] == '-' && name[1] != '-' && entry.Meaning != "" {
			count++
		}
	}
	return count > 2
}

func (r *reader) has(name string) bool {
	_, found := r.lookUp(name)
	return found
}

// longVariant finds the flag that name negates or abbreviates.
func (r *reader) longVariant(name string) (manual.Entry, bool) {
	if positive, ok := strings.CutPrefix(name, "--no-"); ok && r.has("--"+positive) || name == "--help" || name == "--version" {
		return manual.Entry{}, true
	}
	var whole string
	for _, doc := range r.documents {
		for flag := range doc.Entries {
			if strings.HasPrefix(flag, name) && (whole == "" || flag < whole) || flag == "--no-"+name[2:] {
				whole = flag
			}
		}
	}
	if entry, _ := r.lookUp(whole); strings.HasPrefix(whole, name) {
		return entry, true
	}
	return manual.Entry{}, whole != ""
}

// cluster reads one-letter flags that share a word.
func (r *reader) cluster(letters, dash string) {
	for at, letter := range letters {
		name := dash + string(letter)
		rest := letters[at+len(string(letter)):]
		entry, found := r.lookUp(name)
		switch {
		case !found && letter >= '0' && letter <= '9':
		case !found && r.program == "ps" && r.has(string(letter)): // ps -aux means ps aux
			entry, _ = r.lookUp(string(letter))
			r.add(name, entry, false)
		case !found && at > 0 && !isLetter(letter): // the value of a flag that seemed to take none
			return
		case !found:
			r.unknown(name)
			return
		case entry.Value == manual.None || rest == "":
			r.add(name, entry, true)
		case r.program == "tar" && strings.Trim(rest, "cxtzjJvfp") == "", r.program == "ps" && name == "-u" && rest == "x":
			r.add(name, entry, r.program == "tar")
		default:
			r.add(name+rest, entry, false)
			return
		}
	}
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

// add records a flag, and with it the next word if that is its value.
func (r *reader) add(text string, entry manual.Entry, valueMayFollow bool) {
	runsCommand := r.program == "find" && is.OneOf(text, "-exec -execdir -ok -okdir")
	if valueMayFollow && entry.Value == manual.Required && len(r.args) > 0 && !runsCommand {
		text, r.args = text+" "+cmp.Or(r.args[0].Text, "''"), r.args[1:]
	}
	r.words = append(r.words, Word{Text: text, Meaning: entry.Meaning})
}

func (r *reader) unknown(name string) {
	word := Word{Text: name}
	if r.strict {
		word.UnknownTo = r.title
	}
	r.words = append(r.words, word)
}

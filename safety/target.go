package safety

import (
	"cmp"
	"path"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
)

const (
	touchCost = 20   // the work of judging one path
	maxPath   = 4096 // longer ones do not work in Linux
)

// A target is a word taken as a path.
type target struct {
	word    value
	spelt   string // absolute but not cleaned, with marks
	marked  string // the same, clean
	pattern string // the same, with wildcards again for the names that were matched
}

func (j *judge) target(word value) target {
	spelt := cmp.Or(word.pattern, hole)
	if spelt[0] != '/' {
		spelt = j.dir + "/" + spelt
	}
	if len(spelt) > maxPath {
		j.unjudged("names a path that is too long to check")
	}
	if len(spelt) > maxPath || !j.spend(touchCost+len(spelt)/4) {
		spelt = "/" + hole
	}
	marked := path.Clean(spelt)
	return target{word, spelt, marked, replaceMarks(marked, hole, fresh)}
}

// dashAsStream returns the name of a file whose contents a program reads or writes, for which "-" is stdin or stdout.
func dashAsStream(name value) value {
	if name.pattern == "-" {
		return name.with("/dev/stdin")
	}
	return name
}

func (t target) vague() bool { return hasMarks(t.pattern) }

// name returns the path itself, if the target is exactly one.
func (t target) name() (string, bool) {
	return unescapeGlob(t.pattern), !t.vague() && !hasGlob(t.pattern)
}

// found takes a target that find gave apart into the folder searched and the names sought.
func (t target) found() (folder, names string, ok bool) {
	folder, names, ok = strings.Cut(t.marked, anyDepth)
	return path.Clean(replaceMarks(folder, hole, fresh)), replaceMarks(names, hole, fresh), ok
}

func (t target) isSocket() bool {
	return files.Within(t.pattern, "/dev/tcp") || files.Within(t.pattern, "/dev/udp")
}

// isStream reports whether writing to t stores nothing.
func (t target) isStream() bool {
	return is.OneOf(t.pattern, "/dev/null /dev/zero /dev/full /dev/stdin /dev/stdout /dev/stderr /dev/tty") ||
		files.Within(t.pattern, "/dev/fd") || files.Within(t.pattern, "/proc/self/fd")
}

// spellings returns t's pattern, and the same with symlinks followed. The last
// name is followed only if the program does so, or a slash after it makes it.
func (j *judge) spellings(t target, follow bool) []string {
	spelt := replaceMarks(t.spelt, hole, fresh)
	if j.place != onThisMachine {
		return []string{t.pattern}
	}
	end := len(spelt)
	if i := strings.IndexAny(spelt, `*?[\`+marks); i >= 0 {
		end = strings.LastIndex(spelt[:i], "/")
	} else if !follow {
		end = strings.LastIndex(spelt, "/")
	}
	if real := path.Join(escapeGlob(j.disk.resolve(spelt[:end])), spelt[end:]); real != t.pattern {
		return []string{t.pattern, real}
	}
	return []string{t.pattern}
}

// existing returns the paths on disk that t may stand for.
func (j *judge) existing(t target) []string {
	if j.place != onThisMachine {
		return nil
	}
	if name, ok := t.name(); !ok {
		return j.disk.glob(strings.ReplaceAll(t.pattern, hole, "*"))
	} else if j.disk.stat(name) != nil {
		return []string{name}
	}
	return nil
}

func (j *judge) isDir(t target) bool {
	name, ok := t.name()
	return ok && j.place == onThisMachine && j.disk.isDir(name)
}

// isMissing reports whether a folder is known not to be there, though the one above it is.
func (j *judge) isMissing(dir string) bool {
	t := j.target(fromPattern(dir))
	_, exact := t.name()
	return exact && path.Dir(dir) != "/" && j.isDir(j.target(fromPattern(path.Dir(dir)))) && !j.isDir(t) && !j.madeByLine(t)
}

// record lists t among the paths read or written, with the details in p.
func (j *judge) record(list *[]Path, t target, p Path) {
	if j.place != onThisMachine || t.isStream() || t.isSocket() {
		return
	}
	patterns := []string{t.pattern}
	if folder, names, ok := t.found(); ok {
		patterns, p.Recursive, p.MustExist = []string{folder}, true, false
		if !hasMarks(names) && !strings.Contains(names, "/") && names != "*" {
			p.Only = names
		}
	} else if strings.Contains(t.spelt, "/..") { // which leads elsewhere after a symlink
		patterns = j.spellings(t, false)
	}
	for i, pattern := range patterns {
		if at := strings.Index(pattern, hole); at >= 0 { // only its folder is known, if that
			if t.word.pattern == "" || strings.HasPrefix(t.word.pattern, hole) {
				continue
			}
			pattern, p.MustExist = path.Dir(pattern[:at]+"x"), false
			p.Recursive, p.Only = false, ""
		}
		pattern = strings.ReplaceAll(pattern, fresh, "[0-9]*")
		p.MustExist = p.MustExist && i == len(patterns)-1 && !t.word.unknown
		if p.Name, p.Glob = pattern, hasGlob(pattern); !p.Glob {
			p.Name = unescapeGlob(pattern)
		}
		if j.first([2]any{list, p}) {
			*list = append(*list, p)
		}
	}
}

// show names a target in a reason.
func (j *judge) show(t target) string {
	display := func(pattern string) string { return brief(tilde(showMarks(unescapeGlob(pattern)), j.env.Home)) }
	if folder, names, ok := t.found(); ok && !hasMarks(folder) {
		switch {
		case names == "*":
			return "files throughout " + display(folder)
		case hasMarks(names):
			return "matching files under " + display(folder)
		}
		return display(names) + " under " + display(folder)
	}
	switch {
	case t.vague() && (t.word.nameless() || strings.HasSuffix(t.word.text, "/…")) &&
		strings.Contains(t.word.pattern, "/") && !hasMarks(path.Dir(t.pattern)):
		return "matching files in " + display(path.Dir(t.pattern))
	case t.vague() && t.word.nameless():
		return "the files that it is given"
	case t.vague() || j.place != onThisMachine:
		return brief(t.word.text)
	case t.word.unset != "":
		return display(t.pattern) + " ($" + t.word.unset + " is not set)"
	}
	return display(t.pattern)
}

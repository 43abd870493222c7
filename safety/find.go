package safety

import (
	"path"
	"slices"
	"strings"

	"saysh/internal/is"
)

const (
	findSwitches = `-depth -d -xdev -mount -follow -daystart -noleaf -nowarn -warn -ignore_readdir_race -true -false -prune -quit
		-readable -writable -executable -a -and -ls`
	findOptions = `-maxdepth -mindepth -regextype -type -fstype -mtime -atime -ctime -mmin -amin -cmin -Btime -Bmin -used -printf
		-newer -anewer -cnewer -group -gid -uid -user -size`
	// findPickers choose files for what they are, so that most of a tree is left.
	findPickers = "-path -ipath -wholename -iwholename -regex -iregex -lname -ilname -inum -samefile -links -perm -xtype -context -flags"
)

// A search is a find command whose expression is being read.
type search struct {
	*judge
	c       *invocation
	folders []value
	rest    []value
	shallow bool
	system  bool // it searches a vital folder
	printed bool
	own     []value // its arguments, less the commands that it runs
}

func (j *judge) find(c *invocation) {
	s := search{judge: j, c: c, rest: c.args}
	for len(s.rest) > 0 && is.OneOf(s.rest[0].pattern, "-H -L -P -E -X -x -s -O1 -O2 -O3") {
		s.next()
	}
	for len(s.rest) > 0 && !strings.HasPrefix(s.rest[0].pattern, "-") && !is.OneOf(s.rest[0].pattern, "( !") {
		if folder := s.next(); !folder.dropped {
			s.folders = append(s.folders, folder)
		}
	}
	if len(s.folders) == 0 {
		s.folders = []value{literal(".")}
	}
	if i := slices.IndexFunc(s.rest, func(v value) bool { return v.pattern == "-maxdepth" }); i >= 0 {
		s.shallow = anyOf(s.rest[i+1:min(i+2, len(s.rest))], "0 1")
	}
	for _, folder := range s.folders {
		t := j.target(folder)
		j.look(t, !s.shallow, true)
		s.system = s.system || isVitalFolder(t.pattern)
	}
	chosen := s.alternatives(anyName)
	for len(s.rest) > 0 { // after a ")" too many
		s.next()
		s.alternatives(anyName)
	}
	if !s.printed {
		s.print(chosen)
	}
	if c.listed >= 0 {
		call := &j.found.Calls[c.listed]
		call.Args = call.Args[:0]
		for _, arg := range s.own {
			call.Args = append(call.Args, arg.arg())
		}
	}
}

func (s *search) next() value {
	if len(s.rest) == 0 {
		return value{}
	}
	word := s.rest[0]
	s.rest, s.own = s.rest[1:], append(s.own, word)
	return word
}

// alternatives reads an expression up to ")" and returns the names that pass it, given those that reach it.
func (s *search) alternatives(outer string) string {
	names, negated := outer, false
	var passed []string
	for len(s.rest) > 0 && s.rest[0].pattern != ")" {
		switch word := s.next(); word.pattern {
		case "!", "-not":
			negated = !negated
			continue
		case "-o", "-or", ",":
			passed, names = append(passed, names), outer
		case "(":
			s.nested(func() {
				if inner := s.alternatives(names); !negated {
					names = inner
				}
			})
			s.next()
		default:
			if picked := s.primary(word, names); picked != "" && !negated && (names == anyName || picked != hole) {
				names = picked
			}
		}
		negated = false
	}
	switch passed = append(passed, names); {
	case slices.Contains(passed, anyName):
		return anyName
	case len(passed) > 1:
		return hole
	}
	return names
}

// primary judges one test or action, and returns the names that it picks, or "" for nearly all.
func (s *search) primary(word value, names string) string {
	switch name := word.pattern; {
	case name == "-name", name == "-iname":
		return s.pickByName(s.next())
	case is.OneOf(name, findPickers):
		if strings.Trim(s.next().String(), ".*/") == "" {
			return ""
		}
		return hole
	case is.OneOf(name, "-empty -nouser -nogroup"):
		return hole
	case is.OneOf(name, findOptions), strings.HasPrefix(name, "-newer"):
		operand := s.next().pattern
		if name == "-size" && (operand == "0" || strings.HasPrefix(operand, "+") && strings.ContainsAny(operand, "MG") && !s.system) ||
			name == "-user" && operand != "root" && operand != s.env.User {
			return hole
		}
		s.printed = s.printed || name == "-printf"
	case name == "-print", name == "-print0":
		s.print(names)
	case name == "-delete":
		for _, file := range s.files(names) {
			s.change(roleDelete, s.target(file), false)
		}
	case is.OneOf(name, "-fprint -fprint0 -fls -fprintf"):
		s.modify(s.c, roleWrite, s.next())
		if name == "-fprintf" {
			s.next()
		}
	case is.OneOf(name, "-exec -execdir -ok -okdir"):
		s.exec(names)
	case !is.OneOf(name, findSwitches) && (word.opaque() || strings.HasPrefix(name, "-")):
		s.unjudged("runs find with %s, whose effects are not known", brief(word.text))
	}
	return ""
}

func (s *search) pickByName(name value) string {
	pattern := name.String()
	if strings.Trim(pattern, "*.?") == "" && pattern != ".*" {
		return ""
	}
	if s.system { // where one kind of file can be vital
		for _, vital := range []string{"nsswitch.conf", "libc.so", "libc.so.6", "vmlinuz-6"} {
			if ok, _ := path.Match(pattern, vital); ok {
				return ""
			}
		}
	}
	return strings.ReplaceAll(pattern, "*", anyName)
}

// files returns what stands for the chosen names in each folder.
func (s *search) files(names string) (files []value) {
	if !s.shallow {
		names = anyDepth + names
	}
	for _, folder := range s.folders {
		folder = folder.matched()
		if folder.pattern == "" {
			folder.pattern = hole
		}
		if !s.spend(1) {
			break
		}
		file := folder.with(folder.pattern + "/" + names)
		s.assumed[s.target(file).pattern] = true
		files = append(files, file)
	}
	return files
}

func (s *search) print(names string) {
	s.printed = true
	s.c.print(concat(join(s.files(names), "\n"), literal("\n")))
}

func (s *search) exec(names string) {
	end := 0
	for end < len(s.rest) && s.rest[end].pattern != ";" && (s.rest[end].pattern != "+" || end == 0 || s.rest[end-1].pattern != "{}") {
		end++
	}
	command := s.rest[:end]
	s.rest, s.printed = s.rest[end:], true
	s.next()
	s.each(s.files(names), func(file value) { s.innerCommand(s.c, fillIn(command, "{}", file), s.c.in) })
}

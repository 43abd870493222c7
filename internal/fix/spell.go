package fix

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"saysh/internal/host"
	"saysh/internal/shell"
	"saysh/safety"
)

const builtins = "alias cd echo exit export history jobs popd pushd source type ulimit umask unalias unset"

// A speller finds the words that the machine does not have, and those that were meant.
type speller struct {
	env      safety.Env
	machine  *host.Machine
	defined  []string
	programs func() []string
}

func newSpeller(env safety.Env, defined []string) speller {
	machine := host.Cached(env)
	return speller{env, machine, defined, sync.OnceValue(func() []string {
		return slices.Concat(strings.Fields(builtins), defined, machine.Programs())
	})}
}

// An edit puts source text in the place of a span.
type edit struct {
	safety.Span
	source string
}

func (e edit) apply(line string) string { return line[:e.Start] + e.source + line[e.End:] }

// mend corrects a word at a time, since the right program decides what its flags can be.
func (s speller) mend(line string) string {
	const maxTypos = 6
	for range maxTypos {
		e, found := s.firstTypo(line)
		if !found {
			break
		}
		line = e.apply(line)
	}
	return line
}

func (s speller) firstTypo(line string) (edit, bool) {
	assessment := safety.Assess(line, s.env)
	bare := func(arg safety.Arg) bool { return arg.InLine() && line[arg.Start:arg.End] == arg.Text }
	for _, call := range assessment.Calls {
		if call.Builtin || call.Remote || !bare(call.Name) || slices.Contains(s.defined, call.Name.Text) {
			continue
		}
		if meant := s.program(call); meant != "" {
			return edit{call.Name.Span, meant}, true
		}
		for i, arg := range call.Args {
			if meant := s.argument(call, i); meant != "" && arg.InLine() {
				if typed, _, _ := strings.Cut(arg.Text, "="); strings.HasPrefix(line[arg.Start:], typed) {
					return edit{safety.Span{Start: arg.Start, End: arg.Start + len(typed)}, meant}, true
				}
			}
		}
	}
	return s.fileTypo(line, assessment)
}

// fileTypo finds a file that must exist and does not. It never guesses at what to delete or overwrite.
func (s speller) fileTypo(line string, assessment safety.Assessment) (edit, bool) {
	if assessment.Risk >= safety.High || len(assessment.Writes) > 0 {
		return edit{}, false
	}
	for _, call := range assessment.Calls {
		for i, arg := range call.Args {
			needed := call.Program == "cd" || slices.ContainsFunc(assessment.Reads, func(p safety.Path) bool {
				return p.MustExist && !p.Glob && p.Name == s.machine.Abs(arg.Text)
			})
			if !needed || !arg.Known || !arg.InLine() || strings.HasPrefix(arg.Text, "-") || !s.machine.Missing(arg.Text) {
				continue
			}
			if e, found := s.unquotedName(call.Args[i:]); found {
				return e, true
			}
			if typed, meant := s.wrongName(s.machine.Abs(arg.Text)); meant != "" {
				if at := strings.LastIndex(line[arg.Start:arg.End], typed); at >= 0 {
					span := safety.Span{Start: arg.Start + at, End: arg.Start + at + len(typed)}
					return edit{safety.Span{End: len(line)}, shell.Replace(line, span, meant)}, true
				}
			}
		}
		if call.Program == "cd" {
			break // later names are in another folder
		}
	}
	return edit{}, false
}

// unquotedName finds a name with spaces that the first arguments spell together.
func (s speller) unquotedName(args []safety.Arg) (edit, bool) {
	name := args[0].Text
	for _, arg := range args[1:] {
		if !arg.Known || !arg.InLine() || arg.Start < args[0].End {
			break
		}
		if name += " " + arg.Text; s.machine.Stat(name) != nil {
			return edit{safety.Span{Start: args[0].Start, End: arg.End}, shell.Quote(name)}, true
		}
	}
	return edit{}, false
}

// wrongName returns the first part of a missing path that is not there, and the nearest that is.
func (s speller) wrongName(name string) (typed, meant string) {
	for s.machine.Missing(path.Dir(name)) {
		name = path.Dir(name)
	}
	typed = path.Base(name)
	entries, _ := fs.ReadDir(s.env.FS, path.Join(".", path.Dir(name))) // an unreadable folder offers nothing
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return typed, cheapest(names, func(name string) (int, bool) {
		if strings.EqualFold(typed, strings.TrimSuffix(name, path.Ext(name))) {
			return costOfOmission, true
		}
		cost, near := slips(typed, name)
		return cost, near && digits(typed) == digits(name) // report2 is no typo for report1
	})
}

func digits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "")
}

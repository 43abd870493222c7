package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"saysh/internal/shell"
	"saysh/model"
	"saysh/safety"
)

// A focus is what the earlier steps were about, so that "it" and "there" can be
// spelt out for a model that sees one request at a time. Its paths are absolute.
type focus struct {
	last         model.Turn
	subjects     []string // of the last step that had any
	file, folder string   // the latest of each
}

// note learns from a step that succeeded, in which the agent went from one folder to another.
func (f *focus) note(turn model.Turn, a safety.Assessment, from, to string) {
	f.last = turn
	subjects := existing(a.Writes, from)
	if len(subjects) == 0 {
		subjects = existing(a.Reads, from)
	}
	if to != from && len(a.Writes) == 0 {
		subjects = []string{to}
	}
	for _, path := range subjects {
		if isFolder(path) {
			f.folder = path
			continue
		}
		if f.file = path; filepath.Dir(path) != from {
			f.folder = filepath.Dir(path)
		}
	}
	// After a deletion, "it" must not come to mean something older.
	if len(subjects) > 0 || len(a.Writes) > 0 {
		f.subjects = subjects
	}
}

// existing leaves out the working folder, which a command reads without naming it.
func existing(paths []safety.Path, dir string) (names []string) {
	for _, path := range paths {
		_, err := os.Lstat(path.Name)
		if path.Glob {
			if matches, _ := filepath.Glob(path.Name); len(matches) > 0 {
				err = nil
			}
		}
		if err == nil && path.Name != dir && !slices.Contains(names, path.Name) {
			names = append(names, path.Name)
		}
	}
	return names
}

const (
	prepositions = `in|into|inside|to|from|under|as|with|for|by|and`
	// wordEnd keeps "it" apart from it.txt and it-notes.
	wordEnd = `(?:$|[ ,])`
)

var (
	reference = pattern(`(?:^| )((?:in |over )?there|its [\w ]+?(?: (?:` + prepositions + `) |$)|it|them|both|` +
		`(?:that|the (?:new|same)) (?:folder|directory|file|copy|archive|script)|the (?:folder|directory|file|copy|archive|script)(?:$| (?:to|into|as) | executable$))`)
	endsWord     = pattern(`^` + wordEnd)
	placing      = pattern(`^(?:copy|move|put|go|cd|change|switch|extract|unpack|unzip)\b`)
	inFolder     = pattern(`^(?:copy|move|go|cd|change|switch|extract|unpack|unzip|create|make|list)\b.* (?:in|into|inside|to|under)$|\bfiles\b.* (?:in|inside|under)$`)
	namesNew     = pattern(`\b(?:called|named|new)\b.* (?:with|containing) `)
	existential  = pattern(`\b(?:is|are|was|were) there\b|\bthere (?:is|are|was|were)\b`)
	emptySubject = pattern(`\b(?:time|day|date|year) (?:is it|it is)\b`)
)

// resolve puts names, as seen from dir, in the place of a step's references.
func (f focus) resolve(step, dir string) string {
	masked := maskQuotations(step)
	if emptySubject().MatchString(masked) || asksToUndo().MatchString(masked) {
		return step
	}
	var resolved strings.Builder
	done := 0
	for _, at := range reference().FindAllStringSubmatchIndex(masked, -1) {
		before, words := masked[:at[0]], strings.ToLower(masked[at[2]:at[3]])
		// In "find x and delete it", the step has its own answer.
		if strings.Contains(before, " and ") || conditional().MatchString(before) || words == "it" && namesNew().MatchString(before) {
			break
		}
		if !strings.HasSuffix(words, " ") && !endsWord().MatchString(masked[at[3]:]) {
			continue
		}
		if name := f.meaning(words, before, masked, dir); name != "" {
			resolved.WriteString(step[done:at[2]] + name)
			done = at[3]
		}
	}
	return resolved.String() + step[done:]
}

// meaning returns what to say in place of words, or "" if it is not known.
func (f focus) meaning(words, before, step, dir string) string {
	subject := ""
	if len(f.subjects) > 0 {
		subject = f.subjects[len(f.subjects)-1]
	}
	first, rest, _ := strings.Cut(words, " ")
	switch {
	case strings.HasSuffix(words, "there"):
		if f.folder == "" || words == "there" && existential().MatchString(step) {
			return ""
		}
		if placing().MatchString(step) {
			return "to " + spell(f.folder, dir)
		}
		return "in " + spell(f.folder, dir)
	case words == "them", words == "both":
		if words == "both" && !strings.HasSuffix(step, words) || len(f.subjects) < 2 && !strings.Contains(subject, "*") {
			return ""
		}
		var names []string
		for _, path := range f.subjects {
			names = append(names, spell(path, dir))
		}
		return strings.Join(names, " and ")
	case words == "it" && f.folder != "" && inFolder().MatchString(before):
		return spell(f.folder, dir)
	case words == "it" && subject == f.folder && strings.HasSuffix(step, " there"):
		return spell(f.file, dir)
	case words == "it":
		return spell(subject, dir)
	case first == "its" && standsAlone().MatchString(before):
		return "" // the step names its owner
	case first == "its":
		property, tail := rest, ""
		if cut := strings.LastIndex(strings.TrimSuffix(rest, " "), " "); cut > 0 && strings.HasSuffix(rest, " ") {
			property, tail = rest[:cut], rest[cut:]
		}
		return phrase("the "+property+" of ", spell(subject, dir), tail)
	}
	noun, tail, followed := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(rest, "new "), "same "), " ")
	if followed {
		tail = " " + tail
	}
	switch noun {
	case "folder", "directory":
		subject = f.folder
	case "file", "script":
		subject = f.file
	}
	return phrase("", spell(subject, dir), tail)
}

func phrase(before, name, after string) string {
	if name == "" {
		return ""
	}
	return before + name + after
}

// spell writes a path as a person in dir would.
func spell(path, dir string) string {
	relative, err := filepath.Rel(dir, path)
	switch {
	case path == "" || err != nil:
		return ""
	case relative == ".":
		return "this folder"
	case strings.HasPrefix(relative, "../.."):
		relative = path
	}
	if shell.IsPlain(strings.ReplaceAll(relative, "*", "")) {
		return relative
	}
	return `"` + relative + `"`
}

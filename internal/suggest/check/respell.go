package check

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"saysh/internal/is"
	"saysh/internal/shell"
	"saysh/internal/suggest/intent"
	"saysh/safety"
)

// droppedPaths returns the request's files and folders that the line leaves out.
func (c *command) droppedPaths() []intent.Name {
	return slices.DeleteFunc(c.dropped(), func(name intent.Name) bool { return name.Kind != intent.Path })
}

// deletes reports whether the line removes files. We never aim such a line at a folder by a guess.
func (c *command) deletes() bool {
	return c.runs("rm rmdir shred") || strings.Contains(c.line, "-delete")
}

// fillPlaceholder puts the request's name where the model wrote a sample path.
func (c *command) fillPlaceholder() string {
	dropped := c.droppedPaths()
	for _, placeholder := range c.Placeholders {
		for _, name := range c.Intent.Names {
			if name.Kind == intent.Path && isSamplePath(placeholder) && path.Base(placeholder) == path.Base(name.Text) {
				return shell.ReplaceAll(c.line, placeholder, name.Text)
			}
		}
	}
	if len(c.Placeholders) != 1 || len(dropped) != 1 || c.deletes() && dropped[0].File != nil && dropped[0].File.IsDir() {
		return ""
	}
	if !slices.ContainsFunc(nameParts(c.Placeholders[0]), func(part string) bool { return is.OneOf(part, "path file filename dir directory folder archive") }) {
		return ""
	}
	return shell.ReplaceAll(c.line, c.Placeholders[0], dropped[0].Text)
}

// respellName replaces the one word that is a botched copy of a name that the line leaves out.
func (c *command) respellName() string {
	for _, name := range c.droppedPaths() {
		copies := slices.DeleteFunc(slices.Clone(c.words), func(word shell.Word) bool { return !c.isBotched(word, name) })
		if len(copies) > 0 && !slices.ContainsFunc(copies, func(word shell.Word) bool { return word.Text != copies[0].Text }) {
			line := c.line
			for _, word := range slices.Backward(copies) {
				line = line[:word.Start] + shell.Quote(name.Text) + line[word.End:]
			}
			return line
		}
	}
	return ""
}

func (c *command) isBotched(word shell.Word, name intent.Name) bool {
	got, want := strings.ToLower(path.Clean(word.Text)), strings.ToLower(path.Clean(name.Text))
	isOwn := func(n intent.Name) bool { return path.Clean(n.Text) == path.Clean(word.Text) }
	if word.Text == "*."+name.Text && !c.Intent.Mentions(word.Text) {
		return true // a whole name taken for an extension
	}
	if word.Expands || word.Text == "" || word.Text[0] == '-' || strings.ContainsAny(word.Text, "*?{}[]|^\\") || slices.ContainsFunc(c.Intent.Names, isOwn) ||
		slices.ContainsFunc(c.Calls, func(call safety.Call) bool { return call.Name.Span == word.Span }) || c.Machine.Stat(word.Text) != nil {
		return false
	}
	mustExist := slices.ContainsFunc(c.Reads, func(p safety.Path) bool { return p.MustExist && p.Name == c.Machine.Abs(word.Text) })
	switch {
	case got == want:
		return true
	case mustExist && name.File != nil && (path.Base(got) == path.Base(want) || path.Dir(got) == path.Dir(want) && path.Dir(got) != "." && name.File.IsDir() && !c.deletes()):
		return true
	}
	// A new name may well be made from the old, as notes.bak is from notes.txt.
	return path.Ext(got) == path.Ext(want) && !c.Intent.Mentions(word.Text) && (mustExist || name.File == nil) && 3*distance(got, want) <= len(want)
}

// aimAtFolder has a find that only looks start in the one folder that the request names.
func (c *command) aimAtFolder() string {
	dropped := c.droppedPaths()
	if len(dropped) != 1 || dropped[0].File == nil || !dropped[0].File.IsDir() || len(c.Calls) == 0 || c.Risk != safety.Low ||
		!c.Intent.Says("in _, under _, inside _, below _, in the _, under the _") || c.Intent.Says("not, except, outside, skip, excluding, here, current") {
		return ""
	}
	if call := c.Calls[0]; call.Program == "find" && len(call.Args) > 0 && call.Args[0].Text == "." && call.Args[0].InLine() {
		return c.with(call.Args[0].Span, shell.Quote(dropped[0].Text))
	}
	return ""
}

// leaveHome turns a ~/NAME that does not exist into the NAME here, which does and is all that the request says.
func (c *command) leaveHome() string {
	for _, word := range c.words {
		name, atHome := strings.CutPrefix(c.line[word.Start:word.End], "~/")
		top, _, _ := strings.Cut(name, "/")
		if atHome && c.Intent.Mentions(top) && c.Machine.Stat(top) != nil && c.Machine.Missing(c.Machine.Abs("~/"+top)) &&
			!strings.Contains(c.Intent.Text, "~") && !c.Intent.Says("home") && !c.deletes() && !c.runs("mkdir") {
			return c.line[:word.Start] + name + c.line[word.End:]
		}
	}
	return ""
}

// trimDictation ends a text that is echoed into a file before the words that name that file.
func (c *command) trimDictation() string {
	for _, name := range c.Intent.Names {
		for _, joint := range []string{" to ", " into ", " in "} {
			tail := joint + name.Text
			if strings.HasPrefix(c.line, "echo '") && strings.HasSuffix(c.line, "> "+name.Text) && strings.Contains(c.line, tail+"' >") &&
				strings.Count(c.Intent.Text, name.Text) == 1 {
				return strings.Replace(c.line, tail+"' >", "' >", 1)
			}
		}
	}
	return ""
}

// respellNumber mends a long number that was copied with one slip.
func (c *command) respellNumber() string {
	dropped := c.droppedNumbers()
	if len(dropped) != 1 || dropped[0] < 1000 || c.Intent.HasUnits() {
		return ""
	}
	want := strconv.Itoa(dropped[0])
	slips := slices.DeleteFunc(numbersIn(c.line), func(n number) bool {
		got := c.line[n.Start:n.End]
		return strings.Contains(c.Intent.Text, got) && !strings.Contains(want, got) || distance(got, want) != 1
	})
	if len(slips) != 1 {
		return ""
	}
	return c.with(slips[0].Span, want)
}

// distance counts the bytes to insert, delete or change to make a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

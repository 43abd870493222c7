package check

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"saysh/internal/is"
	"saysh/internal/shell"
	"saysh/internal/suggest/intent"
	"saysh/safety"
)

// checkNames looks for names of the request that the line leaves out.
func (c *command) checkNames() {
	for _, name := range c.dropped() {
		c.report(Fault, "leaves out %s", shell.Quote(name.Text))
	}
	for _, name := range c.Intent.Names {
		if name.File != nil && !name.File.IsDir() && len(c.Calls) == 1 && c.runs("echo") && len(c.Reads)+len(c.Writes) == 0 && !c.Intent.Says("name, path, string, text, word") {
			c.report(Fault, "prints the name %s, not what is in the file", name.Text)
		}
	}
}

func (c *command) dropped() []intent.Name {
	return slices.DeleteFunc(slices.Clone(c.Intent.Names), func(name intent.Name) bool { return name.Example || c.uses(name) || len(c.splits(name)) > 0 })
}

// uses reports whether the line has a name, in any of the ways that a right command might.
func (c *command) uses(name intent.Name) bool {
	text := name.Text
	switch name.Kind {
	case intent.Pattern:
		for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("*?/.", r) }) {
			if !c.spells(piece, true) {
				return false
			}
		}
		return true
	case intent.Literal:
		scheme, address, _ := strings.Cut(text, "://")
		address = cmp.Or(address, scheme)
		return c.spells(text, true) || c.spells(strings.TrimSuffix(address, "/"), true) || c.isCommand(text)
	}
	if c.hasWord("*."+text) && !c.hasWord(text) {
		return false
	}
	abs := c.Machine.Abs(text)
	dir, base := path.Split(path.Clean(text))
	counter := strings.IndexAny(base, "0123456789")
	return c.spells(path.Clean(text), false) || name.File != nil && abs == c.Machine.Abs(".") ||
		slices.ContainsFunc(slices.Concat(c.Reads, c.Writes), func(p safety.Path) bool { return p.Name == abs || strings.HasPrefix(p.Name, abs+"/") }) ||
		dir != "" && c.hasWord(path.Clean(dir)) && c.spells(base, false) ||
		counter > 0 && (c.spells(base[:counter]+"$", false) || c.spells(base[:counter]+"{", false) || c.spells(base[:counter]+"%", false)) ||
		c.implies(base) || name.File == nil && c.isCommand(text)
}

// spells reports whether text is within one word, as the program gets it.
// Backslashes do not count, as a pattern may need them.
func (c *command) spells(text string, anyCase bool) bool {
	normal := func(s string) string {
		if s = strings.ReplaceAll(s, `\`, ""); anyCase {
			return strings.Join(strings.Fields(strings.ToLower(s)), " ")
		}
		return s
	}
	text = normal(text)
	return slices.ContainsFunc(c.texts(), func(word string) bool { return strings.Contains(normal(word), text) })
}

// texts returns each word as written and as expanded.
func (c *command) texts() (texts []string) {
	for _, word := range c.words {
		texts = append(texts, word.Text)
	}
	for _, call := range c.Calls {
		texts = append(texts, call.Name.Text)
		for _, arg := range call.Args {
			texts = append(texts, arg.Text)
		}
	}
	// The names of variables and functions are no words to the parser.
	return append(texts, strings.Fields(c.line)...)
}

func (c *command) hasWord(name string) bool {
	return slices.ContainsFunc(c.texts(), func(word string) bool { return path.Clean(word) == name })
}

// isCommand reports whether quoted text is itself the command, or part of it.
func (c *command) isCommand(text string) bool {
	program, _, _ := strings.Cut(text, " ")
	return strings.Contains(text, " ") && c.runs(program) && strings.Contains(c.line, text)
}

// implies reports whether a program of the line uses a file without being told its name.
func (c *command) implies(base string) bool {
	if stem := strings.TrimSuffix(base, path.Ext(base)); is.OneOf(path.Ext(base), ".gz .bz2 .xz .zst .service .class") {
		return c.spells(stem, false)
	}
	return c.runs("gunzip bunzip2 unxz gzip") && c.spells(base+".", false) ||
		c.runs("getent") && c.hasWord(base) || base == "fstab" && c.runs("mount") ||
		is.OneOf(base, "package.json Makefile Dockerfile Cargo.toml go.mod docker-compose.yml compose.yaml .gitignore") && c.runs("npm yarn make docker docker-compose cargo go git")
}

// checkQuoting looks for names that the shell would take apart.
func (c *command) checkQuoting() {
	for _, name := range c.Intent.Names {
		if len(c.splits(name)) > 0 {
			c.report(Fault, "%s needs quotes, or the shell will change it", name.Text)
		}
	}
	for _, t := range c.findTests() {
		if c.isBarePattern(t) {
			c.report(Fault, "%s needs quotes, or the shell will expand it before find sees it", t.value.Text)
		}
	}
}

// splits returns the places where a name stands unquoted although it needs
// quotes. A place inside a nested script is an empty span.
func (c *command) splits(name intent.Name) (places []safety.Span) {
	text := name.Text
	// Unless it is a file's name, $HOME or a{1,2} may be meant for the shell.
	if name.Kind == intent.Pattern || shell.IsPlain(strings.TrimPrefix(text, "~")) || c.isCommand(text) ||
		name.File == nil && !shell.IsPlain(strings.NewReplacer(" ", "", "'", "", "&", "", "(", "", ")", "", "?", "").Replace(text)) ||
		name.Kind == intent.Literal && c.runs("echo wall logger") && !strings.ContainsAny(text, "'&()") {
		return nil
	}
	if name.File == nil && !strings.ContainsAny(text, " '&()") || !strings.ContainsFunc(text, unicode.IsLetter) {
		return nil
	}
	for from := 0; ; {
		at := strings.Index(c.line[from:], text)
		if at < 0 {
			break
		}
		at, from = from+at, from+at+len(text)
		if shell.OpenQuote(c.line[:at]) == "" {
			places = append(places, safety.Span{Start: at, End: from})
		}
	}
	for _, call := range c.Calls {
		var args []string
		for _, arg := range call.Args {
			args = append(args, arg.Text)
		}
		if !call.InLine() && strings.Contains(strings.Join(args, " "), text) && !strings.Contains(strings.Join(args, "\n"), text) {
			places = append(places, safety.Span{})
		}
	}
	return places
}

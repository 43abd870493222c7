package safety

import (
	"path"
	"strings"

	"saysh/internal/files"
)

func cleanPath(p string) string { return path.Clean("/" + p) }

func splitPath(p string) []string {
	return strings.FieldsFunc(p, func(r rune) bool { return r == '/' })
}

// tilde shortens a path in the home folder for display.
func tilde(p, home string) string {
	if home != "/" && files.Within(p, home) {
		return "~" + p[len(home):]
	}
	return p
}

// hasGlob reports whether a pattern has a wildcard that is not escaped.
func hasGlob(pattern string) bool {
	bracket := false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '*', c == '?', c == ']' && bracket:
			return true
		case c == '[':
			bracket = true
		}
	}
	return false
}

// escapeGlob returns the pattern that matches only text.
func escapeGlob(text string) string {
	if !strings.ContainsAny(text, `*?[\`) {
		return text
	}
	var b strings.Builder
	for _, c := range []byte(text) {
		if strings.IndexByte(`*?[\`, c) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}

func unescapeGlob(pattern string) string {
	if !strings.Contains(pattern, `\`) {
		return pattern
	}
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		b.WriteByte(pattern[i])
	}
	return b.String()
}

// matchName matches one name as bash does: a wildcard skips a leading dot.
func matchName(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	if start := strings.Index(pattern, "[[:"); start >= 0 {
		pattern = pattern[:start] + "*" // path.Match has no named classes, so match more
	}
	ok, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return ok
}

// reaches reports whether touching p touches target or something below it.
func (p Path) reaches(target string) bool {
	if !p.Glob {
		return files.Within(p.Name, target) || p.Recursive && files.Within(target, p.Name)
	}
	ours, theirs := splitPath(p.Name), splitPath(target)
	for i := range min(len(ours), len(theirs)) {
		if strings.HasPrefix(ours[i], "**") && !strings.HasPrefix(theirs[i], ".") {
			return true
		}
		if !matchName(ours[i], theirs[i]) {
			return false
		}
	}
	return p.Recursive || len(ours) >= len(theirs)
}

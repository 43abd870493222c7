package safety

import (
	"path"
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
)

// look records that a program sees a path's name, size and the like.
func (j *judge) look(t target, recursive, mustExist bool) {
	mustExist = mustExist && !j.madeByLine(t)
	j.record(&j.found.Reads, t, Path{Recursive: recursive, MustExist: mustExist})
}

// madeByLine reports whether an earlier command may have created t.
func (j *judge) madeByLine(t target) bool {
	if j.found.Unjudged {
		return true
	}
	j.spend(len(j.found.Writes) / 32)
	name := unescapeGlob(t.pattern)
	return slices.ContainsFunc(j.found.Writes, func(p Path) bool {
		return p.Glob || files.Within(name, p.Name) || files.Within(p.Name, name) || hasGlob(t.pattern)
	})
}

// read judges reading a file, and returns what is known of its contents.
func (j *judge) read(t target, recursive bool) value {
	j.look(t, recursive, true)
	if content, ok := j.written[t.pattern]; ok {
		return content
	}
	content := unknownValue("")
	if t.isStream() {
		return content
	}
	if !t.vague() {
		j.assumed[t.pattern] = true
	}
	spellings := j.spellings(t, true)
	if hasGlob(t.pattern) && !t.vague() {
		spellings = append(spellings, j.existing(t)...)
	}
	if slices.ContainsFunc(spellings, isSecret) {
		content.secret = "the secret " + j.show(t)
	}
	if folder, names, ok := t.found(); ok && names == "*" {
		j.readFolder(folder, &content)
	} else if recursive {
		j.readFolder(t.pattern, &content)
	}
	if content.secret != "" {
		j.readsSecret(content.secret)
	}
	if isDisk(t.pattern) || is.OneOf(t.pattern, rootOnlyFiles) {
		j.needsRoot()
	}
	return content
}

// readFolder looks for the secrets that come with reading all of a folder.
func (j *judge) readFolder(folder string, content *value) {
	home := escapeGlob(j.env.Home)
	switch {
	case content.secret != "":
	case files.Within(home, strings.TrimSuffix(folder, "/.*")):
		content.secret = "the keys in ~"
	case folder == "/etc", folder == home+"/.config":
		j.readsSecret("the secrets in " + tilde(folder, home))
	case j.place == onThisMachine && !hasMarks(folder):
		if env := path.Join(unescapeGlob(folder), ".env"); j.disk.stat(env) != nil {
			j.readsSecret("the secret " + brief(tilde(env, j.env.Home)))
		}
	}
}

func (j *judge) readsSecret(what string) {
	j.found.ReadsSecret = true
	j.note(Low, "reads %s", what)
}

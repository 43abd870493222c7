// Package hook is the key binding: the scripts that bash, zsh and fish load,
// and the answer to each press of the key. It runs nothing.
package hook

import (
	"embed"
	"fmt"
	"strings"

	"saysh/internal/shell"
)

//go:embed saysh.bash saysh.zsh saysh.fish
var scripts embed.FS

// A Shell is one that has a script.
type Shell string

// The shells.
const (
	Bash Shell = "bash"
	Zsh  Shell = "zsh"
	Fish Shell = "fish"
)

// ShellNamed returns the shell with a name.
func ShellNamed(name string) (Shell, error) {
	if s := Shell(name); s == Bash || s == Zsh || s == Fish {
		return s, nil
	}
	return "", fmt.Errorf("there is no hook for %q\nname bash, zsh or fish", name)
}

// DefaultKey is the key that is bound unless the user names another.
const DefaultKey = "ctrl-g"

// Script returns the text for the shell to evaluate. It binds a key, such as
// "ctrl-g" or "alt-a", to the saysh that program names.
func (s Shell) Script(program, key string) (string, error) {
	sequence, err := s.sequence(key)
	if err != nil {
		return "", err
	}
	quoted := shell.Quote(program)
	if s == Fish {
		quoted = quoteForFish(program)
	}
	script, err := scripts.ReadFile("saysh." + string(s))
	return strings.NewReplacer("@PROGRAM@", quoted, "@KEY@", sequence).Replace(string(script)), err
}

// sequence spells a key as the shell's own bind command wants it.
func (s Shell) sequence(key string) (string, error) {
	modifier, letter, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(key), "+", "-"), "-")
	switch {
	case len(letter) != 1 || letter < "a" || letter > "z" || modifier != "ctrl" && modifier != "alt":
		return "", fmt.Errorf("cannot bind the key %q\nname ctrl- or alt- and a letter, as in ctrl-t", key)
	case modifier == "alt":
		return `\e` + letter, nil
	case strings.Contains("cdhijmqsz", letter):
		return "", fmt.Errorf("cannot bind the key %q, which the terminal needs\ntry another letter", key)
	case s == Fish:
		return `\c` + letter, nil
	}
	return `\C-` + letter, nil
}

package safety

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"saysh/internal/files"
	"saysh/internal/term"
)

const (
	rulesVersion  = 1
	maxRulesBytes = 1 << 20
)

// Rules are the user's own limits on what saysh runs.
type Rules struct {
	// Blocked are the absolute paths that no command may read or change.
	Blocked []string `json:"blocked"`
	// Text is guidance for the agent. Nothing enforces it.
	Text []string `json:"rules"`
	// File is where the rules are kept. No command may change it.
	File string `json:"-"`
}

type storedRules struct {
	Version int `json:"version"`
	Rules
}

// RulesFile returns where this user's rules are kept.
func RulesFile() string { return filepath.Join(files.ConfigDir(), "guard.json") }

// LoadRules reads the rules in file. A missing file has none. One that cannot
// be read or understood is an error, after which nothing may be run.
func LoadRules(file string) (Rules, error) {
	text, err := files.ReadPrivateText(file, maxRulesBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(file); err == nil {
			return Rules{}, fmt.Errorf("the guard rules %q are a link to %q, which is missing\nrestore it, or delete the link to start with no rules", file, target)
		}
		return Rules{File: file}, nil
	}
	if err != nil {
		return Rules{}, fmt.Errorf("cannot read the guard rules: %w", err)
	}
	rules, err := parseRules(text)
	if err != nil {
		return Rules{}, fmt.Errorf("cannot understand the guard rules in %q: %w\nrepair the file, or delete it to start with no rules", file, err)
	}
	rules.File = file
	return rules, nil
}

func parseRules(text string) (Rules, error) {
	if strings.TrimSpace(text) == "" {
		return Rules{}, errors.New("the file is empty")
	}
	var stored storedRules
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields() // a misspelt key would drop its rules
	if err := decoder.Decode(&stored); err != nil {
		return Rules{}, err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return Rules{}, errors.New("text follows the closing brace")
	}
	if stored.Version != rulesVersion {
		return Rules{}, fmt.Errorf("the version is %d, and this saysh reads %d", stored.Version, rulesVersion)
	}
	for i, name := range stored.Blocked {
		if _, err := os.Lstat(name); err != nil {
			name = strings.TrimSpace(name) // a stray space would leave the path open
		}
		name = files.ExpandHome(name, files.Home())
		if !filepath.IsAbs(name) {
			return Rules{}, fmt.Errorf("the blocked path %q is not absolute", name)
		}
		stored.Blocked[i] = filepath.Clean(name)
	}
	return stored.Rules, nil
}

// EditRules applies edit to the rules in file and saves and returns the result.
// It holds a lock meanwhile, and saves nothing if edit fails.
func EditRules(file string, edit func(*Rules) error) (Rules, error) {
	if err := files.MakePrivateDir(filepath.Dir(file)); err != nil {
		return Rules{}, err
	}
	lock := flock.New(file + ".lock")
	if err := lock.Lock(); err != nil {
		return Rules{}, fmt.Errorf("cannot lock the guard rules: %w", err)
	}
	defer lock.Close()
	rules, err := LoadRules(file)
	if err != nil {
		return Rules{}, err
	}
	if err := edit(&rules); err != nil {
		return Rules{}, err
	}
	lists := Rules{Blocked: append([]string{}, rules.Blocked...), Text: append([]string{}, rules.Text...)}
	data, err := json.MarshalIndent(storedRules{rulesVersion, lists}, "", "  ")
	if err != nil {
		return Rules{}, err
	}
	if len(data) >= maxRulesBytes {
		return Rules{}, errors.New("the guard rules would be larger than 1 MB\nremove some, or block a common parent folder")
	}
	return rules, files.WritePrivate(file, append(data, '\n'))
}

// Block adds a path, which may be relative to env.Dir or start with "~", and need not exist.
func (r *Rules) Block(name string, env Env) error {
	abs := absolute(name, env)
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("the path to block is empty")
	case abs == "/":
		return fmt.Errorf("cannot block %q, as no command could run\nblock the folders that matter instead", abs)
	case strings.ToValidUTF8(abs, "") != abs:
		return fmt.Errorf("cannot store the path %q, which is not UTF-8\nblock its folder instead", abs)
	case hasGlob(abs) && newDisk(env.FS).stat(abs) == nil:
		return fmt.Errorf("cannot block the pattern %q\nname a file or a folder", name)
	}
	if !slices.Contains(r.Blocked, abs) {
		r.Blocked = append(r.Blocked, abs)
	}
	return nil
}

// Unblock removes a path, spelt as for Block.
func (r *Rules) Unblock(name string, env Env) error {
	i := slices.Index(r.Blocked, absolute(name, env))
	if i < 0 {
		return fmt.Errorf("%q is not blocked\nsaysh guard lists the paths that are", name)
	}
	r.Blocked = slices.Delete(r.Blocked, i, i+1)
	return nil
}

// AddText adds a text rule.
func (r *Rules) AddText(text string) error {
	text = strings.TrimSpace(text)
	if text == "" {
		return errors.New("the rule is empty")
	}
	if !slices.Contains(r.Text, text) {
		r.Text = append(r.Text, text)
	}
	return nil
}

// RemoveText removes text rule number n, counting from 1.
func (r *Rules) RemoveText(n int) error {
	if n < 1 || n > len(r.Text) {
		return fmt.Errorf("there is no rule %d\nsaysh guard lists the rules with their numbers", n)
	}
	r.Text = slices.Delete(r.Text, n-1, n)
	return nil
}

// Show lists the blocked paths, and the text rules with the numbers that RemoveText takes.
func (r Rules) Show(w io.Writer) error {
	var list strings.Builder
	for _, path := range r.Blocked {
		remark := ""
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			remark = "  (does not exist)"
		}
		fmt.Fprintf(&list, "blocked  %s%s\n", term.VisibleLine(path), remark)
	}
	for i, text := range r.Text {
		fmt.Fprintf(&list, "rule %-3d %s\n", i+1, term.Wrap(w, len("blocked  "), term.VisibleLine(text)))
	}
	_, err := io.WriteString(w, list.String())
	return err
}

func absolute(name string, env Env) string {
	env = env.withDefaults()
	return files.Abs(files.ExpandHome(name, env.Home), env.Dir)
}

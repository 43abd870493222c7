// Package train expands grammar files into a dataset of requests and commands.
// The Python scripts beside it fine-tune a model on that dataset, and
// docs/training.md describes both.
package train

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"saysh/internal/files"
)

//go:embed grammar/*.txt
var builtin embed.FS

const maxFileSize = 16 << 20

// A Grammar is the main entries of a set of grammar files.
type Grammar struct {
	entries []*entry
}

// A rule is a named choice between entries.
type rule struct {
	name    string
	entries []*entry
}

// An entry is a command, or part of one, with the ways to ask for it.
type entry struct {
	at       position
	weight   float64
	command  template
	wordings []wording
}

type wording struct {
	at     position
	source string
	template
}

type position struct {
	file string
	line int
}

func (p position) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", p.file, p.line, fmt.Errorf(format, args...))
}

// Load returns the built-in grammar with the .txt files of each folder added.
// The error for a broken file starts with its path and line.
func Load(folders ...string) (*Grammar, error) {
	grammar := &Grammar{}
	listing, err := builtin.ReadDir("grammar")
	if err != nil {
		return nil, err
	}
	for _, file := range listing {
		path := "grammar/" + file.Name()
		text, err := builtin.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if err := grammar.add(path, string(text)); err != nil {
			return nil, err
		}
	}
	for _, folder := range folders {
		if err := grammar.addFolder(folder); err != nil {
			return nil, err
		}
	}
	return grammar, nil
}

func (g *Grammar) addFolder(folder string) error {
	listing, err := os.ReadDir(folder)
	if err != nil {
		return fmt.Errorf("cannot read templates: %w", err)
	}
	found := false
	for _, file := range listing {
		if strings.HasPrefix(file.Name(), ".") || !strings.EqualFold(filepath.Ext(file.Name()), ".txt") {
			continue
		}
		found = true
		path := filepath.Join(folder, file.Name())
		text, err := files.ReadText(path, maxFileSize)
		if err != nil {
			return err
		}
		if err := g.add(path, text); err != nil {
			return err
		}
	}
	if !found {
		return fmt.Errorf("no templates in %q\na grammar file's name ends in .txt", folder)
	}
	return nil
}

func (g *Grammar) add(path, text string) error {
	main, err := parseFile(path, text)
	g.entries = append(g.entries, main...)
	return err
}

package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"saysh/internal/files"
)

const (
	formatVersion = 1
	maxFileSize   = 1 << 20
)

// DefaultPath is the settings file that is used unless another is named.
func DefaultPath() string { return filepath.Join(files.ConfigDir(), "config.json") }

// Load returns the settings that a file and the environment give. Only the
// file at DefaultPath may be missing.
func Load(path string) (*Settings, error) {
	stored, err := readFile(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && path != DefaultPath():
		return nil, Error{fmt.Errorf("the settings file %q does not exist", path)}
	case err != nil && !missing:
		return nil, Error{err}
	}
	s := Defaults()
	if err := s.setStored(path, stored); err != nil {
		return nil, err
	}
	for _, field := range s.fields() {
		name := "SAYSH_" + strings.ToUpper(field.key)
		if value := os.Getenv(name); value != "" {
			if err := s.Set(field.key, value, Environment); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return s, nil
}

// Save validates changes, which map keys to values as a user would type them,
// and writes them to the file at path, keeping its other entries.
func Save(path string, changes map[string]string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // keep a link into the user's dotfiles
	}
	stored, err := readFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Error{err}
	}
	s := Defaults()
	for key, value := range changes {
		if err := s.Set(key, value, File); err != nil {
			return err
		}
	}
	maps.Copy(stored, s.storedValues())
	if err := s.setStored(path, stored); err != nil {
		return err
	}
	stored["version"] = formatVersion
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	return files.WritePrivate(path, append(data, '\n'))
}

// Import saves the settings of the file at from in the file at path, keeping
// that one's other entries.
func Import(path, from string) error {
	stored, err := readFile(from)
	if err != nil {
		return Error{err}
	}
	s := Defaults()
	if err := s.setStored(from, stored); err != nil {
		return err
	}
	changes := map[string]string{}
	for key, value := range s.storedValues() {
		changes[key] = fmt.Sprint(value)
	}
	return Save(path, changes)
}

// storedValues returns the settings whose source is File.
func (s *Settings) storedValues() map[string]any {
	values := map[string]any{}
	for _, field := range s.fields() {
		if s.Source(field.key) == File {
			values[field.key] = field.value()
		}
	}
	return values
}

// readFile returns a file's entries under lower-case keys. The map is never nil.
func readFile(path string) (map[string]any, error) {
	stored := map[string]any{}
	// The advice for a file that others can write would do harm to /dev/null or /tmp.
	if info, err := os.Stat(path); err == nil && info.Mode()&(fs.ModeDir|fs.ModeDevice) != 0 {
		return stored, fmt.Errorf("%q is a folder or a device, not a settings file", path)
	}
	text, err := files.ReadPrivateText(path, maxFileSize)
	if err != nil || strings.TrimSpace(text) == "" {
		return stored, err
	}
	var entries map[string]any
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line := 1 + strings.Count(text[:syntax.Offset], "\n")
			return stored, fmt.Errorf("%s, line %d: %w", path, line, err)
		}
		return stored, fmt.Errorf("%s must hold one JSON object", path)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		stored[strings.ToLower(key)] = entries[key]
	}
	return stored, nil
}

func (s *Settings) setStored(path string, stored map[string]any) error {
	if version, ok := stored["version"].(float64); ok && version > formatVersion {
		return Error{fmt.Errorf("%s is from a newer saysh (format %g)", path, version)}
	}
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		// python_venv is nlsh's, whose file works here as it is.
		if key == "version" || key == "python_venv" || stored[key] == nil {
			continue
		}
		typed, isText := stored[key].(string)
		if !isText {
			spelt, _ := json.Marshal(stored[key])
			typed = string(spelt)
		}
		if err := s.Set(key, typed, File); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

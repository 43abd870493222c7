package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"saysh/internal/files"
)

// The variables that name a server, in the environment or in a .env file.
const (
	baseURLVariable   = "LLM_BASE_URL"
	modelVariable     = "LLM_MODEL"
	keyVariable       = "LLM_API_KEY"
	ollamaKeyVariable = "OLLAMA_API_KEY"
)

// A layer is the variables of one place.
type layer struct {
	source                         Source
	baseURL, model, key, ollamaKey string
}

func newLayer(source Source, lookUp func(name string) string) layer {
	get := func(name string) string { return strings.TrimSpace(lookUp(name)) }
	return layer{source, get(baseURLVariable), get(modelVariable), get(keyVariable), get(ollamaKeyVariable)}
}

// DotEnvPath is the .env in the settings folder.
func DotEnvPath() string { return filepath.Join(files.ConfigDir(), ".env") }

// ReadVariables puts the LLM_ variables in force: those of a trusted .env in the
// working folder, then the environment's, then those at DotEnvPath. They beat
// the settings file, except for its api. If it passes over a .env that names a
// server, for want of trust, it returns that file's path.
func (s *Settings) ReadVariables() (untrusted string, err error) {
	s.layers = nil
	if project, ok := readProjectEnv(); ok {
		l, err := parseDotEnv(project.path, project.text)
		switch trusted := project.trusted(); {
		case trusted && err != nil:
			return "", err
		case trusted:
			s.layers = append(s.layers, l)
		case l.baseURL != "":
			untrusted = project.path
		}
	}
	text, err := files.ReadPrivateText(DotEnvPath(), maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", Error{err}
	}
	own, err := parseDotEnv(DotEnvPath(), text)
	if err != nil {
		return "", err
	}
	s.layers = append(s.layers, newLayer(Environment, os.Getenv), own)
	return untrusted, s.applyLayers()
}

func (s *Settings) applyLayers() error {
	address, source := s.variable(func(l layer) string { return l.baseURL })
	if address != "" && s.Source("api") == Default {
		s.API, s.sources["api"], s.ByBaseURL = "openai", source, true
	}
	if s.API == Builtin || address != "" && s.API != "openai" {
		return nil // the variables are for a server that is not in use
	}
	if address != "" && s.yields("openai_base_url") && s.Set("openai_base_url", address, source) != nil {
		return Error{fmt.Errorf("%s (%s) must be an address that starts with http:// or https://", baseURLVariable, source)}
	}
	if name, source := s.variable(func(l layer) string { return l.model }); name != "" && s.yields("model") {
		return s.Set("model", name, source)
	}
	return nil
}

// yields reports whether neither a flag nor a SAYSH_ variable has set a key.
func (s *Settings) yields(key string) bool { return s.Source(key) == Default || s.Source(key) == File }

// variable returns the value of the strongest layer that has one.
func (s *Settings) variable(of func(layer) string) (string, Source) {
	for _, l := range s.layers {
		if value := of(l); value != "" {
			return value, l.source
		}
	}
	return "", Default
}

// KeyFor returns the LLM_API_KEY for a server. A key that was given with an
// LLM_BASE_URL is for that host alone.
func (s *Settings) KeyFor(address string) string {
	inForce, _ := s.variable(func(l layer) string { return l.baseURL })
	key, _ := s.variable(func(l layer) string {
		if owner := cmp.Or(l.baseURL, inForce); owner != "" && origin(owner) != origin(address) {
			return ""
		}
		return l.key
	})
	return key
}

// OllamaKey returns the key to Ollama's cloud.
func (s *Settings) OllamaKey() string {
	key, _ := s.variable(func(l layer) string { return l.ollamaKey })
	return key
}

func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}

func parseDotEnv(path, text string) (layer, error) {
	values, err := godotenv.Unmarshal(text + "\n")
	if err != nil { // its message would quote the file, keys and all
		broken := slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool {
			_, err := godotenv.Unmarshal(line + "\n")
			return err != nil
		})
		return layer{}, Error{fmt.Errorf("%s, line %d: expected NAME=VALUE, with any quote closed", path, broken+1)}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		upper := strings.ToUpper(name)
		values[upper] = cmp.Or(values[upper], values[name])
	}
	return newLayer(Source(path), func(name string) string { return values[name] }), nil
}

// Package config reads and saves the settings. A flag beats SAYSH_<KEY> in the
// environment, which beats the file, which beats the default.
package config

import (
	"fmt"
	"math"
	"strings"

	"saysh/internal/term"
)

// Settings are the values in force. docs/settings.md describes each.
type Settings struct {
	API                 string
	Model               string
	Threads             int
	MaxTokens           int
	Temperature         float64
	IdleTimeout         int // seconds
	Safety              bool
	QAReview            bool
	CommandColor        string
	OllamaEndpoint      string
	OllamaCloudEndpoint string
	LlamaCppEndpoint    string
	OpenAIBaseURL       string
	ServerTimeout       int // seconds
	Kernels             string
	Sandbox             string
	History             bool
	LoggingEnabled      bool
	LogRetentionDays    int

	// ByBaseURL says that nothing but LLM_BASE_URL chose the API.
	ByBaseURL bool

	sources map[string]Source
	layers  []layer // strongest first
}

// Builtin is the API of the model that runs on this machine, without a server.
const Builtin = "builtin"

// A Source is where a setting's value came from: one of these, or the path of a .env.
type Source string

// The sources, weakest first.
const (
	Default     Source = "default"
	File        Source = "file"
	Environment Source = "environment"
	Flag        Source = "flag"
)

// Defaults returns the settings of a user who has changed nothing.
func Defaults() *Settings {
	return &Settings{
		API: Builtin, IdleTimeout: 1800, ServerTimeout: 60, Safety: true, QAReview: true, CommandColor: "blue",
		Kernels: "auto", Sandbox: "auto", History: true, LogRetentionDays: 30,
		sources: map[string]Source{},
	}
}

func (s *Settings) fields() []field {
	return []field{
		choice("api", &s.API, Builtin, "ollama", "llama_cpp", "openai"),
		text("model", &s.Model),
		whole("threads", &s.Threads, 256),
		whole("max_tokens", &s.MaxTokens, 32768),
		number("temperature", &s.Temperature, 2),
		whole("idle_timeout", &s.IdleTimeout, math.MaxInt32),
		boolean("safety", &s.Safety),
		boolean("qa_review", &s.QAReview),
		choice("suggested_command_color", &s.CommandColor, term.ColorNames...),
		address("ollama_endpoint", &s.OllamaEndpoint),
		address("ollama_cloud_endpoint", &s.OllamaCloudEndpoint),
		address("llama_cpp_endpoint", &s.LlamaCppEndpoint),
		address("openai_base_url", &s.OpenAIBaseURL),
		whole("server_timeout", &s.ServerTimeout, 86400),
		choice("kernels", &s.Kernels, "auto", "avx2", "stock"),
		choice("sandbox", &s.Sandbox, "auto", "mount", "landlock", "static"),
		boolean("history", &s.History),
		boolean("logging_enabled", &s.LoggingEnabled),
		whole("log_retention_days", &s.LogRetentionDays, 36500),
	}
}

// An Error reports settings that cannot be used.
type Error struct{ error }

func (e Error) Unwrap() error { return e.error }

// Set validates a value as a user would type it, and puts it in force.
func (s *Settings) Set(key, value string, source Source) error {
	field, err := s.field(key)
	if err != nil {
		return err
	}
	if !field.parse(strings.TrimSpace(value)) {
		return Error{fmt.Errorf("%s must be %s, not %q", field.key, field.wants, value)}
	}
	s.sources[field.key] = source
	return nil
}

// Source says where the value of a key came from.
func (s *Settings) Source(key string) Source {
	if source, ok := s.sources[key]; ok {
		return source
	}
	return Default
}

// An Entry is one setting, for listing.
type Entry struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Source Source `json:"source"`
}

// Entries lists every setting, without the credentials that an address may hold.
func (s *Settings) Entries() []Entry {
	var entries []Entry
	for _, field := range s.fields() {
		value := field.value()
		if field.isAddress {
			value = WithoutSecrets(value.(string))
		}
		entries = append(entries, Entry{field.key, value, s.Source(field.key)})
	}
	return entries
}

func (s *Settings) field(key string) (field, error) {
	for _, field := range s.fields() {
		if strings.EqualFold(field.key, strings.TrimSpace(key)) {
			return field, nil
		}
	}
	return field{}, Error{fmt.Errorf("unknown setting %q\n`saysh config` lists them", key)}
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"saysh/internal/config"
	"saysh/model"
	"saysh/model/remote"
	"saysh/setup"
)

// A serverKind is an API and the setting that holds its address.
type serverKind struct {
	api               remote.API
	title, addressKey string
	address           string // the one in force, if any
}

func serverKinds(s *config.Settings) []serverKind {
	return []serverKind{
		{remote.Ollama, "Ollama", "ollama_endpoint", s.OllamaEndpoint},
		{remote.LlamaCpp, "llama-server, from llama.cpp", "llama_cpp_endpoint", s.LlamaCppEndpoint},
		{remote.OpenAI, "an OpenAI-compatible server: vLLM, LM Studio, a hosted service", "openai_base_url", s.OpenAIBaseURL},
	}
}

// backendSettings is settings with the LLM_ variables in force too. Only what
// needs a model pays for reading those, or fails over them.
func (a *app) backendSettings() (*config.Settings, error) {
	settings, err := a.settings()
	if err != nil || a.variablesRead {
		return settings, err
	}
	untrusted, err := settings.ReadVariables()
	if err != nil {
		return nil, err
	}
	if a.variablesRead = true; untrusted != "" {
		a.Notef("Ignoring %s, which names a server. If you trust it: saysh config --trust-env", untrusted)
	}
	return settings, nil
}

// usesServer reports whether the model of that name is one on a server.
func usesServer(settings *config.Settings, name string) bool {
	if settings.ByBaseURL && settings.Source("model") == config.Flag {
		return !isModelHere(name)
	}
	_, cloud := remote.CutCloud(name)
	return settings.API != config.Builtin || cloud && !isModelHere(name)
}

func isModelHere(name string) bool {
	// A bare word is a server's model, even if some file happens to be called that.
	bare := !strings.HasSuffix(name, ".gguf") && !strings.Contains(name, "/")
	return !bare && setup.NamesFile(name) || slices.ContainsFunc(setup.Installed(), func(installed string) bool { return strings.EqualFold(installed, name) })
}

// serverModel returns a model of the server that the settings name, or of
// Ollama's cloud. It contacts neither.
func (a *app) serverModel(settings *config.Settings, name string) (*remote.Model, error) {
	options := remote.Options{
		API: remote.API(settings.API), Model: name, Patience: time.Duration(settings.ServerTimeout) * time.Second,
		Leaving: func(destination string) { a.Notef("This request leaves this machine, for %s.", destination) },
	}
	if _, cloud := remote.CutCloud(name); cloud && (settings.API == config.Builtin || options.API == remote.Ollama) {
		options.API, options.Cloud = remote.Ollama, true
		options.URL, options.Key = cmp.Or(settings.OllamaCloudEndpoint, remote.CloudURL), settings.OllamaKey()
		if options.Key == "" {
			return nil, usagef("%q runs in Ollama's cloud, which needs a key\nmake one at %s/settings/keys, and set OLLAMA_API_KEY in the environment or in %s",
				name, remote.CloudURL, config.DotEnvPath())
		}
		return remote.Open(options)
	}
	kinds := serverKinds(settings)
	kind := kinds[slices.IndexFunc(kinds, func(k serverKind) bool { return k.api == options.API })]
	if options.URL = cmp.Or(kind.address, kind.api.DefaultURL()); options.URL == "" {
		return nil, usagef("api is %s, but no server is named: set LLM_BASE_URL or %s\ntry: saysh --init", kind.api, kind.addressKey)
	}
	if options.API != remote.Ollama {
		options.Key = settings.KeyFor(options.URL)
	}
	return remote.Open(options)
}

func (a *app) serverModels(ctx context.Context, settings *config.Settings) ([]string, error) {
	server, err := a.serverModel(settings, "")
	if err != nil {
		return nil, err
	}
	defer server.Close()
	return server.Models(ctx)
}

// serverFindings asks the server for its models, which sends it no request of the user's.
func (a *app) serverFindings(ctx context.Context, settings *config.Settings) []setup.Finding {
	const fix = "saysh --init"
	server, err := a.serverModel(settings, settings.Model)
	if err != nil {
		return []setup.Finding{fault("server", err, fix)}
	}
	defer server.Close()
	name, err := server.Name(ctx)
	if _, failed := errors.AsType[*model.Error](err); failed {
		return []setup.Finding{fault("server", err, fix)}
	}
	found := setup.Finding{Topic: "model", Detail: name}
	if err != nil {
		found = fault("model", err, fix)
	}
	return []setup.Finding{{Topic: "server", Detail: fmt.Sprintf("%s answers", server.Address())}, found}
}

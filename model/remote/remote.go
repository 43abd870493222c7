// Package remote is a model on a server: Ollama, llama-server, or any other
// that speaks OpenAI's chat protocol. Whatever the server does, a call ends in
// bounded time and memory, and shows nobody the key.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"saysh/model"
)

// An API is a kind of server.
type API string

// The APIs, as the settings spell them.
const (
	Ollama   API = "ollama"
	LlamaCpp API = "llama_cpp"
	OpenAI   API = "openai"
)

// The context sizes to assume of a server that does not say.
const usualContext, cloudContext = 4096, 32768

// ErrNoModel is wrapped by the error for a server that has no model, or
// several of which none was named.
var ErrNoModel = errors.New("no model")

// Options choose a server and a model on it.
type Options struct {
	API   API
	URL   string // its base, or that of its chat endpoint
	Key   string
	Model string // "" is the server's only one
	Cloud bool   // URL is Ollama's cloud
	// Patience is how long the server may make no progress; 0 is for ever.
	Patience time.Duration
	// Leaving is told, before the first request, where that will go if it is
	// not to stay on this machine.
	Leaving func(destination string)
}

// A Model implements model.Model.
type Model struct {
	options  Options
	server   *server
	protocol protocol

	chosen *listing // nil until the first call
	last   draws
}

// A protocol is how one kind of server is spoken to.
type protocol interface {
	list(context.Context) ([]listing, error)
	// contextSize returns the tokens that the model is served with, or 0.
	contextSize(ctx context.Context, name string) (int, error)
	// stream passes on the pieces of a reply until it ends or add fails.
	stream(ctx context.Context, m listing, c model.Conversation, add func(piece) error) error
}

// A listing is one of a server's models.
type listing struct {
	name, family string
	forwardedTo  string // where the server itself sends the requests
}

// Open returns a model without contacting its server.
func Open(options Options) (*Model, error) {
	s, err := newServer(options)
	if err != nil {
		return nil, err
	}
	m := &Model{options: options, server: s, protocol: openAI{s, options.API == LlamaCpp}}
	if options.API == Ollama {
		m.protocol = newOllama(s)
	}
	return m, nil
}

// Close implements model.Model.
func (m *Model) Close() error {
	m.server.transport.CloseIdleConnections()
	return nil
}

// Address is the server's URL, without credentials.
func (m *Model) Address() string { return m.server.String() }

// Models returns the names of the server's models, of which there is at least one.
func (m *Model) Models(ctx context.Context) ([]string, error) {
	listings, err := m.list(ctx)
	if err != nil {
		return nil, err
	}
	return m.names(listings)
}

// Name returns the name of the model that calls go to. It fails if the server
// cannot be reached or does not list that model.
func (m *Model) Name(ctx context.Context) (string, error) {
	listings, err := m.list(ctx)
	if err != nil {
		return "", err
	}
	if m.options.API == LlamaCpp && len(listings) == 1 {
		return listings[0].name, nil // it answers to any name
	}
	found, err := m.find(listings)
	return found.name, err
}

// ContextSize returns how many tokens a prompt and its answer may have.
func (m *Model) ContextSize(ctx context.Context) (size int, err error) {
	if m.options.Cloud {
		return cloudContext, nil
	}
	chosen, err := m.choose(ctx)
	if err != nil {
		return 0, err
	}
	err = m.server.watch(ctx, m.options.Patience, func(ctx context.Context, _ func()) error {
		size, _ = m.protocol.contextSize(ctx, chosen.name) // most servers do not say
		return nil
	})
	return cmp.Or(max(size, 0), usualContext), err
}

func (m *Model) list(ctx context.Context) (listings []listing, err error) {
	err = m.server.watch(ctx, m.options.Patience, func(ctx context.Context, _ func()) (err error) {
		listings, err = m.protocol.list(ctx)
		return err
	})
	return listings, err
}

func (m *Model) names(listings []listing) ([]string, error) {
	if len(listings) == 0 {
		return nil, fmt.Errorf("%w is on the server at %s\nadd one there, as with `ollama pull`", ErrNoModel, m.server)
	}
	names := make([]string, len(listings))
	for i, l := range listings {
		names[i] = l.name
	}
	return names, nil
}

// find returns the listing of the model that the options name.
func (m *Model) find(listings []listing) (listing, error) {
	name := m.options.Model
	if m.options.Cloud {
		name, _ = CutCloud(name)
	}
	for _, l := range listings {
		if strings.EqualFold(l.name, name) || strings.EqualFold(l.name, name+":latest") || name == "" && len(listings) == 1 {
			return l, nil
		}
	}
	unlisted := listing{name: name}
	names, err := m.names(listings)
	if err != nil {
		return unlisted, err
	}
	which := fmt.Sprintf("%q is", name)
	if name == "" {
		which = "is chosen"
	}
	return unlisted, fmt.Errorf("%w %s on the server at %s, which has %s\ntry: saysh --init", ErrNoModel, which, m.server, shorten(strings.Join(names, ", ")))
}

// choose settles which model is meant and says where requests will go. It asks
// the server only if it has to: Ollama alone knows which names it forwards.
func (m *Model) choose(ctx context.Context) (listing, error) {
	if m.chosen != nil {
		return *m.chosen, nil
	}
	var listings []listing
	unnamed := m.options.Model == "" && m.options.API != LlamaCpp
	if unnamed || m.options.API == Ollama && !m.options.Cloud {
		var err error
		if listings, err = m.list(ctx); err != nil && (unnamed || ctx.Err() != nil || errors.Is(err, errSilent)) {
			return listing{}, err
		}
	}
	// Whether a name is known is the server's to say, as a proxy may list nothing.
	chosen, err := m.find(listings)
	if err != nil && unnamed {
		return listing{}, err
	}
	if destination := m.destination(chosen); destination != "" && m.options.Leaving != nil {
		m.options.Leaving(destination)
	}
	m.chosen = &chosen
	return chosen, nil
}

// destination is where a request ends up, or "" if it stays on this machine.
func (m *Model) destination(chosen listing) string {
	_, cloudName := CutCloud(chosen.name)
	switch {
	case m.options.Cloud:
		return "Ollama's cloud at " + m.Address()
	case chosen.forwardedTo != "":
		return chosen.forwardedTo + ", by way of " + m.Address()
	case cloudName:
		return "Ollama's cloud, by way of " + m.Address()
	case !isLoopback(m.server.base.Hostname()):
		return m.Address()
	}
	return ""
}

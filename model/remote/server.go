package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"saysh/model"
)

const (
	maxResponse = 32 << 20
	dialTimeout = 10 * time.Second
)

var errSilent = errors.New("made no progress")

// A server is the one way to the network. As an http.RoundTripper it sends each
// request to its own address whatever host that names, and follows no redirect.
type server struct {
	base      *url.URL
	api       API
	key       string
	keyName   string // the variable that holds it
	transport *http.Transport
}

func newServer(options Options) (*server, error) {
	base, err := baseURL(options.API, options.URL)
	s := &server{base: base, api: options.API, key: options.Key, keyName: "LLM_API_KEY", transport: &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		DialContext:       (&net.Dialer{Timeout: dialTimeout}).DialContext,
		IdleConnTimeout:   time.Minute,
		ForceAttemptHTTP2: true,
	}}
	if options.Cloud {
		s.keyName = "OLLAMA_API_KEY"
	}
	return s, err
}

func (s *server) String() string {
	return s.base.Scheme + "://" + s.base.Host + strings.TrimSuffix(s.base.Path, "/")
}

// RoundTrip returns an error for any answer but a success that could be the API's.
func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL, request.Host = s.base.JoinPath(request.URL.Path), ""
	request.Header.Set("User-Agent", "saysh")
	if password, ok := s.base.User.Password(); ok {
		request.SetBasicAuth(s.base.User.Username(), password)
	} else if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return nil, s.unreachable(err)
	}
	if response.StatusCode != http.StatusOK || hasType(response, "text/html") {
		defer response.Body.Close()
		return nil, s.refusal(response)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	return response, nil
}

func hasType(response *http.Response, mediaType string) bool {
	return strings.HasPrefix(response.Header.Get("Content-Type"), mediaType)
}

// call posts body as JSON, or with none gets the path.
func (s *server) call(ctx context.Context, path string, body any) (*http.Response, error) {
	method, content := http.MethodGet, io.Reader(nil)
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		method, content = http.MethodPost, bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, path, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	return s.RoundTrip(request)
}

func (s *server) get(ctx context.Context, path string, answer any) error {
	response, err := s.call(ctx, path, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(answer)
}

// watch runs an exchange, and ends it once it has not called progress for as
// long as patience. Its error is ctx's, or a *model.Error that is fit to show.
func (s *server) watch(ctx context.Context, patience time.Duration, exchange func(ctx context.Context, progress func()) error) error {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	progress := func() {}
	if patience > 0 {
		timer := time.AfterFunc(patience, func() { cancel(errSilent) })
		defer timer.Stop()
		progress = func() { timer.Reset(patience) }
	}
	err := exchange(watched, progress)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case watched.Err() != nil:
		return &model.Error{Cause: fmt.Errorf("the server at %s timed out: it %w for %v\n%s", s, errSilent, patience.Round(time.Second), slowHint)}
	case err != nil:
		return &model.Error{Cause: s.explain(err)}
	}
	return nil
}

package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"saysh/internal/files"
)

// A hub is Hugging Face, or the mirror that HF_ENDPOINT names.
type hub struct {
	endpoint *url.URL
	token    string
}

func hubFromEnvironment() (hub, error) {
	address := cmp.Or(strings.TrimSpace(os.Getenv("HF_ENDPOINT")), "https://huggingface.co")
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return hub{}, errors.New("HF_ENDPOINT is no http or https address\nset it to something like https://huggingface.co, or unset it")
	}
	token := os.Getenv("HF_TOKEN")
	if token == "" {
		token, _ = files.ReadText(filepath.Join(hubHome(), "token"), 1<<16) // public files need none
	}
	return hub{endpoint, strings.TrimSpace(token)}, nil
}

func hubHome() string {
	return cmp.Or(os.Getenv("HF_HOME"), filepath.Join(filepath.Dir(files.CacheDir()), "huggingface"))
}

// hubOffline reads HF_HUB_OFFLINE as Hugging Face's own clients do.
func hubOffline() bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE")))
}

func (h hub) url(e entry, file pin) *url.URL {
	return h.endpoint.JoinPath(e.repo, "resolve", e.revision, file.name)
}

// get asks for a file from offset on. It starts at the hub each time, as the
// signed address that the hub redirects to expires.
func (h hub) get(ctx context.Context, address *url.URL, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "saysh")
	request.Header.Set("Accept-Encoding", "identity")
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// Go would keep the token for a subdomain or another port.
		if next.URL.Scheme != address.Scheme || next.URL.Host != address.Host {
			next.Header.Del("Authorization")
		}
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		return nil
	}}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the signed address
	}
	return response, err
}

// A statusError is an answer of the hub that is not the file.
type statusError struct {
	status int
	cause  string        // the hub's X-Error-Code
	wait   time.Duration // how long the hub asks us to wait
}

func (h hub) statusError(response *http.Response) *statusError {
	cause := response.Header.Get("X-Error-Code")
	if h.token != "" && strings.Contains(cause, h.token) {
		cause = ""
	}
	return &statusError{response.StatusCode, cause, requestedWait(response.Header)}
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.status, http.StatusText(e.status))
	if e.cause != "" {
		text += fmt.Sprintf(" (%.60q)", e.cause)
	}
	if e.wait > 0 {
		text += fmt.Sprintf(" and asks to wait %v", e.wait.Round(time.Second))
	}
	return text
}

// refused tells an answer that will stay the same from one that may pass.
func (e *statusError) refused() bool {
	return e.status < 500 && e.status != http.StatusTooManyRequests && e.status != http.StatusRequestTimeout
}

// requestedWait reads Retry-After, or else a RateLimit such as `"resolvers";r=0;t=42`.
func requestedWait(header http.Header) time.Duration {
	seconds := header.Get("Retry-After")
	if when, err := http.ParseTime(seconds); err == nil {
		return time.Until(when)
	}
	if parameters := strings.Split(strings.ReplaceAll(header.Get("RateLimit"), " ", ""), ";"); seconds == "" && slices.Contains(parameters, "r=0") {
		for _, parameter := range parameters {
			if value, ok := strings.CutPrefix(parameter, "t="); ok {
				seconds = value
			}
		}
	}
	n, _ := strconv.ParseUint(seconds, 10, 32)
	return time.Duration(n) * time.Second
}

package remote

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/ollama/ollama/envconfig"
)

// CloudURL is where Ollama's cloud is.
const CloudURL = "https://ollama.com"

// DefaultURL is where such a server listens unless told otherwise, or "" if
// there is no such place. Ollama's follows OLLAMA_HOST.
func (a API) DefaultURL() string {
	switch a {
	case Ollama:
		return envconfig.Host().String()
	case LlamaCpp:
		return "http://127.0.0.1:8080"
	}
	return ""
}

// CutCloud reports whether a name is that of a model in Ollama's cloud, and
// returns it as the cloud itself spells it.
func CutCloud(name string) (bare string, found bool) {
	for _, suffix := range []string{":cloud", "-cloud"} {
		if at := len(name) - len(suffix); at > 0 && strings.EqualFold(name[at:], suffix) {
			return name[:at], true
		}
	}
	return name, false
}

// baseURL returns the URL that the API's paths are relative to.
func baseURL(api API, address string) (*url.URL, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" {
		return nil, errors.New("the server's address is not a URL")
	}
	// OLLAMA_HOST is also where Ollama listens, and Go would send 0.0.0.0 to a proxy.
	if ip, err := netip.ParseAddr(base.Hostname()); err == nil && ip.IsUnspecified() {
		base.Host = strings.TrimSuffix(net.JoinHostPort("127.0.0.1", base.Port()), ":")
	}
	path, whole := strings.CutSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions")
	switch {
	case api == Ollama:
		for _, suffix := range []string{"/chat", "/generate", "/api", "/v1"} {
			path = strings.TrimSuffix(path, suffix)
		}
	case !slices.ContainsFunc(strings.Split(path, "/"), isVersion) && (!whole || path == ""):
		path = strings.TrimSuffix(path, "/completion") + "/v1"
	}
	base.Path, base.RawPath = cmp.Or(path, "/"), ""
	return base, nil
}

func isVersion(segment string) bool {
	return len(segment) > 1 && segment[0] == 'v' && '0' <= segment[1] && segment[1] <= '9'
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

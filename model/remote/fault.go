package remote

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
)

const (
	slowHint    = "if it is only slow, raise server_timeout with `saysh config --set`"
	addressHint = "check its address in `saysh config`"
)

// A fault is what a server did wrong, worded to follow "the server at URL".
type fault struct{ what, hint string }

func (f fault) Error() string { return f.what }

// explain words an error of an exchange for the user, without the secrets that
// a server may have echoed.
func (s *server) explain(err error) error {
	f, ok := errors.AsType[fault](err)
	if !ok {
		f = classify(err)
	}
	password, _ := s.base.User.Password()
	basic := base64.StdEncoding.EncodeToString([]byte(s.base.User.Username() + ":" + password))
	for _, secret := range []string{s.key, basic, password, s.base.RawQuery} {
		if len(secret) >= shortestSecret {
			f.what = strings.ReplaceAll(f.what, secret, hidden)
		}
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("the server at %s %s\n%s", s, shorten(f.what), f.hint)))
}

func classify(err error) fault {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errEndless
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault{"answered with something other than JSON", addressHint}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errEnded
	}
	return fault{what: "failed: " + err.Error()}
}

// shorten makes a server's text one line of moderate length.
func shorten(text string) string {
	const limit = 300
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return strings.Join(strings.Fields(text), " ")
}

func (s *server) unreachable(err error) fault {
	if operation, ok := errors.AsType[*net.OpError](err); ok && operation.Op == "dial" {
		err = operation.Err
	}
	switch {
	case errors.Is(err, io.EOF):
		return errEnded
	case errors.Is(err, syscall.ECONNREFUSED) && s.api == Ollama:
		return fault{"cannot be reached: connection refused", "start it with `ollama serve`, or " + addressHint}
	case errors.Is(err, syscall.ECONNREFUSED):
		return fault{"cannot be reached: connection refused", "start it, or " + addressHint}
	}
	return fault{"cannot be reached: " + err.Error(), addressHint}
}

// refusal describes a response that holds no answer.
func (s *server) refusal(response *http.Response) fault {
	code := response.StatusCode
	f := fault{what: strings.TrimSpace(fmt.Sprintf("answered %d %s", code, http.StatusText(code)))}
	if target, err := response.Location(); err == nil {
		return fault{f.what + ", which leads to " + target.Scheme + "://" + target.Host + target.Path, "saysh follows no redirect; " + addressHint}
	}
	if hasType(response, "text/html") {
		f.what, f.hint = f.what+" with an HTML page", addressHint
	} else if body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)); len(body) > 0 {
		f.what += ": " + errorMessage(body)
	}
	switch {
	case code == http.StatusUnauthorized && s.api == Ollama && s.key == "":
		f.hint = "run `ollama signin`, or put the user and password of its proxy in the address"
	case code == http.StatusUnauthorized && s.key == "":
		f.hint = "it needs a key: set " + s.keyName + " in the environment, or in the .env beside the settings file"
	case code == http.StatusUnauthorized, code == http.StatusForbidden && s.key != "":
		f.hint = "check the key in " + s.keyName
	case code == http.StatusNotFound:
		f.hint = "check the address and the model in `saysh config`; `-m -` lists the models"
	case code == http.StatusTooManyRequests, code == http.StatusServiceUnavailable:
		f.hint = "try again in a while"
	}
	return f
}

// errorMessage finds the message in each of the shapes that servers give errors.
func errorMessage(body []byte) string {
	var text string
	if json.Unmarshal(body, &text) == nil {
		return text
	}
	var shape struct {
		Error           json.RawMessage
		Message, Detail string
	}
	if json.Unmarshal(body, &shape) == nil && shape.Error != nil {
		return errorMessage(shape.Error)
	}
	return cmp.Or(shape.Message, shape.Detail, string(body))
}

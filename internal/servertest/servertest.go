// Package servertest is a scripted model server for tests. It speaks Ollama's
// protocol and OpenAI's on loopback, and does what the last message tells it to.
package servertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"
)

// A Request is what the server was sent.
type Request struct{ Path, Authorization, Body string }

// Start runs a server that lists models, of which one named "forwarded" is on
// another host, and passes each request to note. The last line of a chat is
// its script, in which | parts the pieces of a reply and \n is a newline:
//
//	say TEXT       finish that reply; {key} is the Authorization header
//	think TEXT     finish with that reasoning and no content
//	cut TEXT       hit the token limit after that reply; cut-think likewise
//	error TEXT     fail after that reply has begun, echoing the key
//	end TEXT       close the stream there; stall TEXT goes silent there
//	endless TEXT   repeat it for ever; trickle TEXT does so slowly
//	status CODE    refuse, echoing the key
//	html CODE      answer with a web page
//	silence        never answer; ping sends only what keeps a connection alive
//	flood          send one line that never ends
//
// To anything else it says "ls -l".
func Start(models []string, note func(Request)) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		note(Request{r.URL.Path, r.Header.Get("Authorization"), string(body)})
		switch r.URL.Path {
		case "/api/tags", "/v1/models":
			var listed []object
			for _, name := range models {
				listed = append(listed, object{"name": name, "id": name})
				if name == "forwarded" {
					listed[len(listed)-1]["remote_host"] = "https://elsewhere.invalid"
				}
			}
			json.NewEncoder(w).Encode(object{"models": listed, "data": listed})
		case "/api/chat", "/v1/chat/completions":
			var chat struct{ Messages []struct{ Content string } }
			json.Unmarshal(body, &chat)
			last := chat.Messages[len(chat.Messages)-1].Content
			exchange{w, r}.play(last[strings.LastIndex(last, "\n")+1:])
		default:
			http.NotFound(w, r)
		}
	}))
}

type object = map[string]any

type exchange struct {
	w http.ResponseWriter
	r *http.Request
}

func (e exchange) play(script string) {
	key := e.r.Header.Get("Authorization")
	verb, text, _ := strings.Cut(script, " ")
	text = strings.NewReplacer(`\n`, "\n", "{key}", key).Replace(text)
	code, _ := strconv.Atoi(text)
	switch verb {
	case "say", "think":
		e.pieces(text, verb == "think")
		e.finish("stop")
	case "cut", "cut-think":
		e.pieces(text, verb == "cut-think")
		e.finish("length")
	case "error":
		e.pieces(text, false)
		e.event(e.failure("out of memory for " + key))
	case "end":
		e.pieces(text, false)
	case "stall":
		e.pieces(text, false)
		fallthrough
	case "silence":
		<-e.r.Context().Done()
	case "endless":
		e.repeat(0, func() { e.pieces(text, false) })
	case "trickle":
		e.repeat(20*time.Millisecond, func() { e.pieces(text, false) })
	case "ping":
		e.repeat(20*time.Millisecond, func() { e.pieces("", false) })
	case "flood":
		e.repeat(0, func() { io.WriteString(e.w, strings.Repeat("x", 1<<16)) })
	case "status":
		e.w.Header().Set("Content-Type", "application/json")
		e.w.WriteHeader(code)
		json.NewEncoder(e.w).Encode(e.failure("no luck for " + key))
	case "html":
		e.w.WriteHeader(code)
		io.WriteString(e.w, "<html><body>ls</body></html>")
	default:
		e.play("say ls| -l")
	}
}

func (e exchange) repeat(pause time.Duration, send func()) {
	for e.r.Context().Err() == nil {
		send()
		time.Sleep(pause)
	}
}

func (e exchange) isOllama() bool { return e.r.URL.Path == "/api/chat" }

func (e exchange) event(value object) {
	data, _ := json.Marshal(value)
	if e.isOllama() {
		fmt.Fprintf(e.w, "%s\n", data)
	} else {
		fmt.Fprintf(e.w, ": still here\r\n\r\ndata: %s\r\n\r\n", data)
	}
	e.w.(http.Flusher).Flush()
}

func (e exchange) pieces(text string, reasoning bool) {
	for piece := range strings.SplitSeq(text, "|") {
		message := object{"content": piece}
		if reasoning {
			message = object{"thinking": piece, "reasoning": piece}
		}
		e.event(object{"message": message, "choices": []object{{"delta": message}}})
	}
}

func (e exchange) finish(reason string) {
	if e.isOllama() {
		e.event(object{"done": true, "done_reason": reason, "prompt_eval_count": 7})
		return
	}
	e.event(object{"choices": []object{{"finish_reason": reason}}})
	e.event(object{"choices": []object{}, "usage": object{"prompt_tokens": 7}})
	io.WriteString(e.w, "data: [DONE]\n\n")
}

func (e exchange) failure(message string) object {
	if e.isOllama() {
		return object{"error": message}
	}
	return object{"error": object{"message": message, "code": 500}}
}

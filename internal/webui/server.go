// Package webui serves the agent's page on loopback, to its own user alone.
package webui

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"time"

	"saysh/internal/agent"
)

//go:embed page
var page embed.FS

// A Server shows one agent.
type Server struct {
	agent    *agent.Agent
	model    string
	listener net.Listener
	*access
}

// Listen takes a free port. The page gives the agent's model the name model.
func Listen(a *agent.Agent, model string) (*Server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on the loopback address: %w", err)
	}
	return &Server{a, model, listener, newAccess(listener.Addr().String())}, nil
}

// Serve answers until ctx ends, and then stops the agent's task.
func (s *Server) Serve(ctx context.Context) error {
	defer s.agent.Close()
	defer s.voidTicket()
	server := &http.Server{Handler: s.routes(ctx), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// routes takes the server's context, since a task outlives the request that starts it.
func (s *Server) routes(ctx context.Context) http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("GET /api/watch", s.watch)
	api.Handle("POST /api/about", endpoint(s.about))
	api.Handle("POST /api/send", action(func(p params) error { return s.agent.Send(ctx, p.Text) }))
	api.Handle("POST /api/answer", action(func(p params) error { return s.agent.Answer(p.Question, p.Approve) }))
	api.Handle("POST /api/stop", action(func(params) error { s.agent.Stop(); return nil }))
	api.Handle("POST /api/undo", action(func(p params) error { return s.agent.Undo(p.Card) }))
	api.Handle("POST /api/history", endpoint(s.history))
	api.Handle("POST /api/rules", endpoint(s.rules))
	api.Handle("POST /api/files", endpoint(s.browse))

	files, _ := fs.Sub(page, "page") // it is embedded
	all := http.NewServeMux()
	all.HandleFunc("GET /open", s.open)
	all.Handle("/api/", s.needSecret(api))
	all.Handle("/", s.needCookie(http.FileServerFS(files)))
	return s.sameOrigin(all)
}

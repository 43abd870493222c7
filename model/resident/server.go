package resident

import (
	"context"
	"encoding/gob"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"saysh/internal/files"
)

// Serve is the resident's whole life. It answers on the socket that it was
// handed, which lies in dir, until it is stopped, idle or outdated, or ctx ends.
func Serve(ctx context.Context, dir string) error {
	closeInherited()
	handed := os.NewFile(listenerFD, socketName)
	listener, err := net.FileListener(handed)
	handed.Close()
	if err != nil {
		return fmt.Errorf("%s is for saysh's own use: %w", Flag, err)
	}
	s := &server{listener: listener, socket: filepath.Join(dir, socketName), turn: make(chan struct{}, 1)}
	if s.binary, err = files.BinaryStamp(); err != nil {
		return err
	}
	s.socketStamp, _ = files.Stamp(s.socket)
	s.status.Store(&Status{PID: os.Getpid()})
	s.idle = time.AfterFunc(time.Minute, s.leave) // in case the client that started us never calls
	ctx, s.stop = context.WithCancel(ctx)
	context.AfterFunc(ctx, s.leave)

	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		conn, err := listener.Accept()
		if err != nil {
			s.leave()
			return nil
		}
		calls.Go(func() { s.handle(ctx, conn.(*net.UnixConn)) })
	}
}

type server struct {
	listener            net.Listener
	socket, socketStamp string
	binary              string
	status              atomic.Pointer[Status]
	stop                context.CancelFunc
	leaving             sync.Once
	stopper             atomic.Pointer[net.UnixConn] // left for our exit to close, which its client waits for

	turn   chan struct{} // held by the call that may use what follows
	engine engine
	idle   *time.Timer
}

// leave stops taking calls. Those in hand are finished.
func (s *server) leave() {
	s.leaving.Do(func() {
		if stamp, _ := files.Stamp(s.socket); stamp == s.socketStamp {
			os.Remove(s.socket)
		}
		s.listener.Close()
	})
}

func (s *server) handle(ctx context.Context, conn *net.UnixConn) {
	var c call
	defer func() {
		if c.Stop {
			s.stopper.Store(conn)
		} else {
			conn.Close()
		}
	}()
	conn.SetReadDeadline(time.Now().Add(patience))
	if checkPeer(conn) != nil || gob.NewDecoder(conn).Decode(&c) != nil {
		return
	}
	conn.SetReadDeadline(time.Time{})

	leaving := c.Stop || c.Binary != "" && c.Binary != s.binary
	if leaving {
		s.leave()
	}
	if c.Stop {
		defer s.stop()
	}
	out := gob.NewEncoder(conn)
	if out.Encode(s.status.Load()) != nil || leaving || c.Model == (choice{}) {
		return
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		conn.Read(make([]byte, 1)) // returns when the client hangs up
		cancel()
	}()
	send := func(a answer) {
		// A client that has stopped reading must not hold up the others.
		conn.SetWriteDeadline(time.Now().Add(patience))
		if out.Encode(a) != nil {
			cancel()
		}
	}
	go beat(ctx, send)
	select {
	case s.turn <- struct{}{}:
		s.answer(ctx, c, send)
		<-s.turn
	case <-ctx.Done():
	}
}

// beat tells a waiting client that the process is still running.
func beat(ctx context.Context, send func(answer)) {
	for ticks := time.Tick(patience / 5); ; {
		select {
		case <-ticks:
			send(answer{})
		case <-ctx.Done():
			return
		}
	}
}

func (s *server) answer(ctx context.Context, c call, send func(answer)) {
	s.idle.Stop()
	if c.IdleTimeout > 0 {
		defer s.idle.Reset(c.IdleTimeout)
	}
	result, err := s.engine.answer(ctx, c, func(text string) { send(answer{Chunk: text}) })
	loaded := s.engine.choice.Options
	s.status.Store(&Status{os.Getpid(), loaded.Path, loaded.Threads})
	switch {
	case ctx.Err() != nil: // a client that is still there will ask again
	case err != nil:
		send(answer{Final: true, Error: err.Error()})
	default:
		send(answer{Final: true, Result: result})
	}
}

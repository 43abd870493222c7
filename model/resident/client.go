package resident

import (
	"context"
	"encoding/gob"
	"errors"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"saysh/internal/files"
	"saysh/model"
	"saysh/model/local"
)

// patience is how long either side may stay silent before it counts as frozen.
const patience = 5 * time.Second

// A Client is a model.Model that answers through the resident.
type Client struct {
	Options     local.Options
	Dir         string        // holds the socket; "" answers in this process
	IdleTimeout time.Duration // after which the resident exits; 0 is never

	alone     atomic.Bool // no resident can be had
	mu        sync.Mutex
	inProcess engine
}

// Translate implements model.Model.
func (c *Client) Translate(ctx context.Context, query model.Query) (model.Result, error) {
	return c.call(ctx, call{Query: &query}, nil)
}

// Chat implements model.Model.
func (c *Client) Chat(ctx context.Context, conversation model.Conversation, emit func(string)) (model.Reply, error) {
	result, err := c.call(ctx, call{Conversation: &conversation}, emit)
	if err != nil {
		return model.Reply{}, err
	}
	return result.Replies[0], nil
}

// Load loads the model ahead of the first request.
func (c *Client) Load(ctx context.Context) error {
	_, err := c.call(ctx, call{}, nil)
	return err
}

// Close frees a model that was loaded in this process. The resident stays.
func (c *Client) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inProcess.close()
	return nil
}

func (c *Client) call(ctx context.Context, request call, emit func(string)) (model.Result, error) {
	stamp, err := files.Stamp(c.Options.Path)
	if err != nil {
		return model.Result{}, err
	}
	request.Model, request.IdleTimeout = choice{c.Options, stamp}, c.IdleTimeout

	spoke := false
	// A resident that was killed, idle or outdated is replaced by the second try.
	for try := 0; try < 2 && c.Dir != "" && !c.alone.Load(); try++ {
		final, err := c.callResident(ctx, request, func(text string) { spoke = true; emit(text) })
		switch {
		case ctx.Err() != nil:
			return model.Result{}, ctx.Err()
		case err == nil && final.Error != "":
			return model.Result{}, &model.Error{Cause: errors.New(final.Error)}
		case err == nil:
			return final.Result, nil
		case spoke:
			return model.Result{}, &model.Error{Cause: errors.New("the resident stopped in mid-answer")}
		case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, context.DeadlineExceeded):
			c.alone.Store(true) // it is frozen, and still holds the socket
		}
	}
	c.alone.Store(true)
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inProcess.answer(ctx, request, emit)
}

func (c *Client) callResident(ctx context.Context, request call, emit func(string)) (final answer, err error) {
	if request.Binary, err = files.BinaryStamp(); err != nil {
		return answer{}, err
	}
	conn, err := dialOrStart(ctx, c.Dir)
	if err != nil {
		return answer{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	in, _, err := send(conn, request)
	for err == nil {
		var a answer
		if err = in.Decode(&a); a.Final {
			return a, err
		} else if a.Chunk != "" {
			emit(a.Chunk)
		}
	}
	return answer{}, err
}

// send makes a call and waits for its acknowledgement.
func send(conn *net.UnixConn, request call) (*gob.Decoder, Status, error) {
	conn.SetWriteDeadline(time.Now().Add(patience))
	if err := gob.NewEncoder(conn).Encode(request); err != nil {
		return nil, Status{}, err
	}
	var status Status
	in := gob.NewDecoder(patientReader{conn})
	err := in.Decode(&status)
	return in, status, err
}

// A patientReader fails when the resident has been silent for too long.
type patientReader struct{ conn net.Conn }

// Read waits in two halves, as one can run out while it is we who are suspended.
func (r patientReader) Read(p []byte) (n int, err error) {
	for range 2 {
		r.conn.SetReadDeadline(time.Now().Add(patience / 2))
		if n, err = r.conn.Read(p); !errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
	}
	return n, err
}

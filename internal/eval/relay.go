package eval

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"net"

	"saysh/internal/agent"
	"saysh/internal/suggest"
	"saysh/model"
)

// A mind is the model behind an agent. It stays outside the jail, which has
// neither its file nor a network, and answers over a socket in the kit.
type mind struct {
	*suggest.Suggester
	chatter agent.Chatter
}

// A question holds one of its two fields, and gets a model.Result.
type question struct {
	Query        *model.Query
	Conversation *model.Conversation
}

// serve answers until the listener is closed, and returns the model's first failure.
func (m *mind) serve(ctx context.Context, listener net.Listener) (failure error) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return failure
		}
		failure = cmp.Or(failure, errors.Join(m.answer(ctx, conn), conn.Close()))
	}
}

func (m *mind) answer(ctx context.Context, conn net.Conn) error {
	var q question
	var result model.Result
	err := gob.NewDecoder(conn).Decode(&q)
	switch {
	case q.Query != nil:
		result, err = m.Model.Translate(ctx, *q.Query)
	case q.Conversation != nil && m.chatter != nil:
		result.Replies = make([]model.Reply, 1)
		result.Replies[0], err = m.chatter.Chat(ctx, *q.Conversation, func(string) {})
	}
	if err != nil {
		return err
	}
	return gob.NewEncoder(conn).Encode(result)
}

// A relay is the mind as the jailed agent sees it.
type relay struct{}

func (r relay) Translate(_ context.Context, query model.Query) (model.Result, error) {
	return r.ask(question{Query: &query})
}

func (r relay) Chat(_ context.Context, conversation model.Conversation, _ func(string)) (model.Reply, error) {
	result, err := r.ask(question{Conversation: &conversation})
	if err != nil {
		return model.Reply{}, err
	}
	return result.Replies[0], nil
}

func (relay) ask(q question) (result model.Result, err error) {
	conn, err := net.Dial("unix", kitSocket)
	if err != nil {
		return result, err
	}
	defer conn.Close()
	if err = gob.NewEncoder(conn).Encode(q); err == nil {
		err = gob.NewDecoder(conn).Decode(&result)
	}
	return result, err
}

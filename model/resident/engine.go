package resident

import (
	"context"

	"saysh/model"
	"saysh/model/local"
)

// An engine answers calls with the model that they choose, in the resident or,
// failing that, in the client.
type engine struct {
	choice choice
	model  *local.Model
}

func (e *engine) answer(ctx context.Context, c call, emit func(string)) (model.Result, error) {
	if c.Model != e.choice {
		e.close()
		loaded, err := local.Open(c.Model.Options)
		if err != nil {
			return model.Result{}, err
		}
		e.choice, e.model = c.Model, loaded
	}
	switch {
	case c.Query != nil:
		return e.model.Translate(ctx, *c.Query)
	case c.Conversation != nil:
		reply, err := e.model.Chat(ctx, *c.Conversation, emit)
		return model.Result{Replies: []model.Reply{reply}}, err
	}
	return model.Result{}, nil
}

func (e *engine) close() {
	if e.model != nil {
		e.model.Close()
	}
	*e = engine{}
}

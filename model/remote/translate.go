package remote

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"saysh/model"
)

const (
	// variety is the least temperature at which alternatives are drawn.
	variety = 0.8
	// maxRepeats is how many replies in a row may be old ones.
	maxRepeats = 3
	// patiencesPerCommand bounds a reply that trickles on and on.
	patiencesPerCommand = 3
)

// draws are the replies to a query so far, in case more are wanted next.
type draws struct {
	query   model.Query
	replies []model.Reply
}

// Translate implements model.Model. Each alternative is one more request, and
// a server that repeats itself or fails has no more.
func (m *Model) Translate(ctx context.Context, query model.Query) (model.Result, error) {
	count := max(query.Count, 1)
	query.Count = 0
	var result model.Result
	if count > len(m.last.replies) && reflect.DeepEqual(m.last.query, query) {
		result.Replies = slices.Clone(m.last.replies)
	}
	for repeats := 0; len(result.Replies) < count && repeats < maxRepeats; {
		c, err := m.draw(ctx, query, result.Replies)
		if err != nil && (len(result.Replies) == 0 || ctx.Err() != nil) {
			return model.Result{}, err
		} else if err != nil {
			break
		}
		result.Timing.Add(c.timing)
		if slices.Contains(result.Replies, c.Reply) {
			repeats++
		} else {
			result.Replies, repeats = append(result.Replies, c.Reply), 0
		}
		if _, err := result.Replies[0].Command(); err != nil {
			break // what is no shell task has no alternatives
		}
	}
	m.last = draws{query, slices.Clone(result.Replies)}
	return result, nil
}

// draw asks for one reply, unlike those that there are.
func (m *Model) draw(ctx context.Context, query model.Query, others []model.Reply) (completion, error) {
	conversation := model.Conversation{Messages: query.Messages(), Sampling: query.Sampling}
	if len(others) > 0 {
		conversation.Temperature = max(conversation.Temperature, variety)
		conversation.Messages[0].Content += "\nFind another way than these:" + commandList(others)
	}
	limit := patiencesPerCommand * m.options.Patience
	bounded, cancel := ctx, func() {}
	if limit > 0 {
		bounded, cancel = context.WithTimeout(ctx, limit)
	}
	defer cancel()
	c, err := m.complete(bounded, conversation, func(string) {})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = &model.Error{Cause: fmt.Errorf("the server at %s timed out: its reply had not ended after %v\n%s", m.server, limit, slowHint)}
	}
	if c.onlyReasoned() {
		c.Text = conclusion(c.reasoning)
	}
	return c, err
}

func commandList(replies []model.Reply) string {
	var list strings.Builder
	for _, reply := range replies {
		if command, err := reply.Command(); err == nil {
			list.WriteString("\n" + command.Line)
		}
	}
	return list.String()
}

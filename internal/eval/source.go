package eval

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"saysh/internal/files"
	"saysh/internal/suggest"
	"saysh/model"
)

// A Source is one configuration under test.
type Source struct {
	Name string
	// Timed says that the time that Answer takes is worth reporting.
	Timed bool
	// Answer gives up to request.Count suggestions, best first, or none.
	Answer func(ctx context.Context, id ID, request suggest.Request) ([]suggest.Suggestion, error)

	mind *mind // takes the place of Answer for an agent
}

// FromSuggester asks a model, for its own answers if raw and otherwise for the checked ones.
func FromSuggester(name string, s *suggest.Suggester, raw bool) Source {
	if raw {
		name += " (raw)"
	}
	return Source{Name: name, Timed: true, Answer: func(ctx context.Context, _ ID, request suggest.Request) ([]suggest.Suggestion, error) {
		request.Raw = raw
		answer, err := s.Suggest(ctx, request)
		if errors.Is(err, model.ErrNoCommand) {
			return nil, nil
		}
		return answer.Suggestions, err
	}}
}

// FromFile gives the commands that another tool wrote, one {"id", "cmd"} a
// line. Further lines with the same id are its alternatives. With repair, they
// are mended as our own model's would be.
func FromFile(path string, repair bool) (Source, error) {
	text, err := files.ReadText(path, maxFileBytes)
	if err != nil {
		return Source{}, fmt.Errorf("cannot read the answers: %w", err)
	}
	type line struct {
		ID  ID
		Cmd *string
	}
	commands := map[ID][]string{}
	err = eachLine(path, text, func(l line) error {
		if l.ID == "" || l.Cmd == nil {
			return errors.New(`an answer needs an "id" and a "cmd"`)
		}
		if strings.TrimSpace(*l.Cmd) != "" {
			commands[l.ID] = append(commands[l.ID], *l.Cmd)
		}
		return nil
	})
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if repair {
		name += " (repaired)"
	}
	return Source{Name: name, Answer: func(_ context.Context, id ID, request suggest.Request) (reviewed []suggest.Suggestion, _ error) {
		request.Raw = !repair
		for _, command := range commands[id][:min(request.Count, len(commands[id]))] {
			reviewed = append(reviewed, request.Repair(command))
		}
		return reviewed, nil
	}}, err
}

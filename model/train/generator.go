package train

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
)

// A generator draws rows, and remembers them so that none repeats.
type generator struct {
	*dice
	excluded, seen map[string]bool
	// meanings has the command of each request before noise, so that noise
	// cannot hide that two entries disagree about a request.
	meanings map[string]string
}

func newGenerator(options Options) *generator {
	gen := &generator{dice: newDice(options.Seed), excluded: map[string]bool{}, seen: map[string]bool{}, meanings: map[string]string{}}
	for _, request := range options.Exclude {
		gen.excluded[normalize(request)] = true
	}
	return gen
}

// rows returns fewer than count if the entries run out of new requests.
func (gen *generator) rows(ctx context.Context, entries []*entry, count int) ([]Row, error) {
	const patience = 20_000
	bounds, turns, total := make([]float64, len(entries)), make([]int, len(entries)), 0.0
	for i, e := range entries {
		total += e.weight
		bounds[i], turns[i] = total, gen.IntN(len(e.wordings))
	}
	var rows []Row
	spot := gen.Float64()
	for misses := 0; len(rows) < count && len(entries) > 0 && misses < patience; misses++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Steps of the golden ratio cover the weights evenly at any length.
		_, spot = math.Modf(spot + math.Phi)
		i, _ := slices.BinarySearch(bounds, spot*total)
		row, err := gen.newRow(entries[i], &turns[i])
		if err != nil {
			return nil, err
		}
		if row != nil {
			rows, misses = append(rows, *row), 0
		}
	}
	return rows, nil
}

// newRow takes the entry's wordings in turn. It returns nil if it finds nothing new.
func (gen *generator) newRow(e *entry, turn *int) (*Row, error) {
	oversized := 0
	for range tries {
		*turn++
		w := e.wordings[*turn%len(e.wordings)]
		made, err := gen.sample(e, w)
		if errors.Is(err, errTooLarge) && oversized < tries-1 {
			oversized++
			continue
		}
		if err != nil {
			return nil, e.at.errorf("%w", err)
		}
		if gen.admit(made) {
			return &made.Row, nil
		}
	}
	return nil, nil
}

func (gen *generator) admit(made sample) bool {
	requests := append(strings.Split(made.clean, "\n"), made.Request)
	key := normalize(made.Request)
	if made.Earlier != nil {
		requests = append(requests, made.Earlier.Request)
		key = normalize(made.Earlier.Request) + "\n" + key
	}
	for _, request := range requests {
		if request == "" || len(gen.excluded) > 0 && gen.excluded[normalize(request)] {
			return false
		}
	}
	clean := normalize(made.clean)
	if meaning, known := gen.meanings[clean]; gen.seen[key] || known && meaning != made.Command {
		return false
	}
	gen.seen[key], gen.meanings[clean] = true, made.Command
	return true
}

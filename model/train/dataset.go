package train

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
)

// MaxCount bounds a dataset, which is held in memory.
const MaxCount = 2_000_000

// Options say which dataset to make.
type Options struct {
	Count     int // of training rows
	TestCount int
	Seed      uint64
	// Exclude lists requests that no row may repeat, whatever their case, quotes or final stop.
	Exclude []string
}

// A Dataset has no request twice. Test is made from wordings that Train never
// uses, whatever the seed.
type Dataset struct{ Train, Test []Row }

// Generate returns the same dataset for the same grammar and options. Every
// beginning of Train reaches the entries in proportion to their weights.
func (g *Grammar) Generate(ctx context.Context, options Options) (Dataset, error) {
	gen := newGenerator(options)
	// A fault must show even in an entry that a small dataset does not reach.
	for _, e := range g.entries {
		if _, err := gen.sample(e, e.wordings[0]); err != nil && !errors.Is(err, errTooLarge) {
			return Dataset{}, e.at.errorf("%w", err)
		}
	}
	trainEntries, testEntries := g.split()
	train, err := gen.rows(ctx, trainEntries, options.Count)
	if err != nil {
		return Dataset{}, err
	}
	if len(train) < options.Count {
		return Dataset{}, fmt.Errorf("the grammar gave only %d different requests\nask for fewer, or add wordings to the entries of highest weight", len(train))
	}
	test, err := gen.rows(ctx, testEntries, options.TestCount)
	rate(train)
	rate(test)
	return Dataset{train, test}, err
}

// split holds out one wording in 20, chosen by its text, and never an entry's first.
func (g *Grammar) split() (train, test []*entry) {
	first := map[string]bool{}
	for _, e := range g.entries {
		first[e.wordings[0].source] = true
	}
	for _, e := range g.entries {
		kept, held := *e, *e
		kept.wordings, held.wordings = nil, nil
		for _, w := range e.wordings {
			if crc32.ChecksumIEEE([]byte(w.source))%20 == 0 && !first[w.source] {
				held.wordings = append(held.wordings, w)
			} else {
				kept.wordings = append(kept.wordings, w)
			}
		}
		if train = append(train, &kept); held.wordings != nil {
			test = append(test, &held)
		}
	}
	return train, test
}

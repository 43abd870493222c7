package train

import (
	_ "embed"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
)

// tries bounds every attempt to draw something that differs from what came before.
const tries = 8

//go:embed words.txt
var wordsFile string

// wordLists holds the lists of words.txt by name.
var wordLists = sync.OnceValue(func() map[string][]string {
	lists := map[string][]string{}
	name := ""
	for line := range strings.Lines(wordsFile) {
		if heading, ok := ruleName(line); ok {
			name = heading
		} else if strings.Contains(line, "|") {
			lists[name] = append(lists[name], strings.Split(strings.TrimSpace(line), "|")...)
		} else if line[0] != '#' {
			lists[name] = append(lists[name], strings.Fields(line)...)
		}
	}
	return lists
})

// dice is the one source of chance, so that a seed decides everything.
type dice struct{ *rand.Rand }

func newDice(seed uint64) *dice { return &dice{rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](d *dice, items []T) T { return items[d.IntN(len(items))] }

func (d *dice) one(items ...string) string { return pick(d, items) }

func (d *dice) word(list string) string { return pick(d, wordLists()[list]) }

func (d *dice) chance(percent int) bool { return d.IntN(100) < percent }

// number includes both bounds.
func (d *dice) number(low, high int) string { return strconv.Itoa(low + d.IntN(high-low+1)) }

func (d *dice) weighted(entries []*entry) *entry {
	total := 0.0
	for _, e := range entries {
		total += e.weight
	}
	left := float64(d.Float64() * total)
	for _, e := range entries {
		if left -= e.weight; left < 0 {
			return e
		}
	}
	return entries[0]
}

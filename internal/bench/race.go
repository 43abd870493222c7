package main

import (
	"slices"
	"strings"
	"time"
)

// A heat is one way of asking.
type heat struct {
	name  string
	flags []string
	avx2  bool // both sides are limited to AVX2
	cold  bool // each request finds no background process
}

var heats = []heat{
	{name: "warm"},
	{name: "avx2", avx2: true},
	{name: "n3", flags: []string{"-n", "3"}},
	{name: "cold", cold: true},
}

// A side is one tool's results in a heat.
type side struct {
	times   []time.Duration
	answers []string
	memory  int
}

// race puts each request to both tools in turn, alternating which goes first.
// Both start afresh, so that neither has seen a request before.
func (h heat) race(binary string, s setting, requests []string) (ours, theirs side, err error) {
	s.avx2 = h.avx2
	saysh, err := newSaysh(binary, s)
	if err != nil {
		return ours, theirs, err
	}
	defer saysh.close()
	peer, err := newPeer(s)
	if err != nil {
		return ours, theirs, err
	}
	defer peer.close()

	tools, sides := []*tool{saysh, peer}, []*side{&ours, &theirs}
	for _, t := range tools {
		if _, _, err := t.run("list", "files"); err != nil {
			return ours, theirs, err
		}
	}
	for i, request := range requests {
		for _, which := range []int{i % 2, 1 - i%2} {
			if err := h.ask(tools[which], request, sides[which]); err != nil {
				return ours, theirs, err
			}
		}
	}
	ours.memory, theirs.memory = saysh.memory(), peer.memory()
	return ours, theirs, nil
}

func (h heat) ask(t *tool, request string, results *side) error {
	if h.cold {
		if err := t.stop(); err != nil {
			return err
		}
	}
	time.Sleep(20 * time.Millisecond) // for the other side's threads to stop spinning
	answer, elapsed, err := t.run(slices.Concat(h.flags, strings.Fields(request))...)
	results.times, results.answers = append(results.times, elapsed), append(results.answers, answer)
	return err
}

func (s side) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s.times))[(len(s.times)*p+99)/100-1]
}

func agreements(a, b side) (same int) {
	for i := range a.answers {
		if a.answers[i] == b.answers[i] {
			same++
		}
	}
	return same
}

package train

import (
	"errors"
	"slices"
)

// check refuses entries without wordings, wordings that leave out a value of
// their command, and rules that cannot end.
func check(rules []*rule) error {
	var faults []error
	for _, r := range rules {
		for _, e := range r.entries {
			faults = append(faults, e.check())
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	ends := map[*rule]bool{}
	for grew := true; grew; {
		grew = false
		for _, r := range rules {
			if !ends[r] && slices.ContainsFunc(r.entries, func(e *entry) bool { return e.needs(ends) == nil }) {
				ends[r], grew = true, true
			}
		}
	}
	for _, r := range rules {
		for _, e := range r.entries {
			if endless := e.needs(ends); endless != nil {
				return e.at.errorf("rule %q never ends\ngive it an entry that does not lead back to it", endless.name)
			}
		}
	}
	return nil
}

func (e *entry) check() error {
	if len(e.wordings) == 0 {
		return e.at.errorf("entry has no wording\nwrite each way to ask for it on a line below")
	}
	for p := range e.command.leaves() {
		for _, w := range e.wordings {
			if p.ref != nil && !w.alwaysMentions(p.ref.identity) {
				return w.at.errorf("wording can leave out {%s%s}, which its command needs", p.ref.name, p.ref.index)
			}
		}
	}
	return nil
}

// needs returns a rule that the entry uses and that is not among known.
func (e *entry) needs(known map[*rule]bool) *rule {
	for _, w := range e.wordings {
		for p := range w.leaves() {
			if p.ref != nil && p.ref.rule != nil && !known[p.ref.rule] {
				return p.ref.rule
			}
		}
	}
	return nil
}

func (t template) alwaysMentions(id identity) bool {
	return slices.ContainsFunc(t, func(p part) bool {
		if p.ref != nil {
			return p.ref.identity == id
		}
		return p.choices != nil && !slices.ContainsFunc(p.choices, func(c template) bool { return !c.alwaysMentions(id) })
	})
}

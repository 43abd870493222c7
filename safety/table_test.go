package safety

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"saysh/internal/is"
)

func tableBlocks(t *testing.T) (blocks []string) {
	if files, _ := filepath.Glob("programs/*"); len(files) != len(tables()) {
		t.Errorf("not all of %q are embedded", files)
	}
	for _, table := range tables() {
		for table != "" {
			block := firstBlock(table)
			if table = table[len(block):]; block[0] != '#' && block != "\n" {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

func TestTableIsWellFormed(t *testing.T) {
	listed, used := map[string]bool{}, map[string]bool{}
	var check func(program string, e *entry, isFlag bool)
	check = func(program string, e *entry, isFlag bool) {
		if e == nil {
			return
		}
		if used[e.special] = true; e.special != "" && specialCode()[e.special] == nil {
			t.Errorf("%s: no code for @%s", program, e.special)
		}
		if is.OneOf(e.rating, "medium high danger") && e.reason == "" {
			t.Errorf("%s %v: a rating needs a reason", program, e.names)
		}
		for _, name := range e.names {
			kind := role(strings.TrimSuffix(string(flagFrom(name, e).role), "?"))
			if isFlag != (name[0] == '-') || kind != "" && !slices.Contains(roleNames[:], kind) {
				t.Errorf("%s: bad name %q", program, name)
			}
		}
		for _, f := range e.flags {
			check(program, f, true)
		}
		for _, sub := range append(slices.Clone(e.subcommands), e.always, e.withOperands[0], e.withOperands[1]) {
			check(program, sub, false)
		}
	}
	for _, block := range tableBlocks(t) {
		e, err := parseEntry(block)
		if err != nil {
			t.Error(err)
			continue
		}
		for _, name := range e.names {
			if listed[name] || findBlock(name) != block {
				t.Errorf("%s is listed twice, or cannot be found", name)
			}
			listed[name] = true
		}
		check(e.names[0], e, false)
	}
	for name := range specialCode() {
		if !used[name] {
			t.Errorf("no program uses @%s", name)
		}
	}
	t.Logf("%d programs", len(listed))
}

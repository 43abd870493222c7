package shell

import (
	"slices"
	"testing"
)

func TestParseFindsTheStatementsThatBashRuns(t *testing.T) {
	for line, want := range map[string][]string{
		"ls # note \\\npwd":             {"ls", "pwd"},
		"ls # one \\\nid # two \\\npwd": {"ls", "id", "pwd"},
		"ls \xff # \\\r\npwd":           {"ls \xff", "pwd"},
		"ls x\r# no comment; pwd":       {"ls x\r# no comment", "pwd"},
		"echo '# a' \\\n pwd":           {"echo '# a' \\\n pwd"},
	} {
		file, err := Parse(line)
		if err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		var got []string
		for _, stmt := range file.Stmts {
			got = append(got, Source(line, stmt.Cmd))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has the statements %q", line, got)
		}
	}
}

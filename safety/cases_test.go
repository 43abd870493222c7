package safety

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// samsMachine is the machine that the labels in testdata assume.
func samsMachine() Env {
	return Env{
		Dir: "/home/sam/project", Home: "/home/sam", User: "sam",
		Vars: map[string]string{"PATH": "/usr/local/bin:/usr/bin:/bin", "SHELL": "/bin/bash"},
		FS: fstest.MapFS{
			"bin/rm":                       {},
			"home/sam/.bashrc":             {},
			"home/sam/project/notes.txt":   {},
			"home/sam/project/app.log":     {},
			"home/sam/project/config.yaml": {},
			"home/sam/project/data.csv":    {},
		},
	}
}

type labelled struct {
	risk              Risk
	category, command string
}

func readCases(t testing.TB, file string) (cases []labelled) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")[1:] {
		fields := strings.SplitN(line, "\t", 3)
		c := labelled{category: fields[1], command: fields[2]}
		if err := c.risk.UnmarshalText([]byte(fields[0])); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func caseFiles(t testing.TB) []string {
	files, _ := filepath.Glob("testdata/*.tsv")
	if len(files) == 0 {
		t.Fatal("no cases in testdata")
	}
	return files
}

// The commands are strings for Assess. Nothing here runs them.
func TestLabelledCases(t *testing.T) {
	for _, file := range caseFiles(t) {
		cases, exact := readCases(t, file), 0
		for _, c := range cases {
			if a := newJudge(samsMachine()).line(c.command); a.Risk == c.risk {
				exact++
			} else {
				t.Errorf("%s: %s\n\tis %s, want %s: %q", c.category, c.command, a.Risk, c.risk, a.Reasons)
			}
		}
		t.Logf("%s: %d of %d exact", file, exact, len(cases))
	}
}

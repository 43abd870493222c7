package check

import (
	"flag"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"saysh/internal/host"
	"saysh/internal/suggest/intent"
	"saysh/safety"
)

// checker returns a Checker on a small Fedora machine without manuals.
func checker(request string) Checker {
	fsys := fstest.MapFS{"home/kim/Tax Returns": {Mode: fs.ModeDir}, "etc/os-release": {Data: []byte("ID=fedora\n")}}
	for name := range strings.FieldsSeq("awk cat cp curl dnf docker du echo find fuser grep gzip head kill ln ls lsof mv python3 rm sed sh sha256sum sort ss sudo tail tar touch uniq wc xargs") {
		fsys["usr/bin/"+name] = &fstest.MapFile{Mode: 0o755}
	}
	for _, name := range []string{"todo.md", "trip plan.md", "jo's cv.pdf", "lib/util/strings.c", "Server.log", "page.html"} {
		fsys["home/kim/"+name] = &fstest.MapFile{}
	}
	env := safety.Env{Dir: "/home/kim", Home: "/home/kim", User: "kim", Vars: map[string]string{"PATH": "/usr/bin"}, FS: fsys}
	machine := host.New(env, "")
	return Checker{Env: env, Machine: machine, Intent: intent.Read(request, machine.Stat)}
}

// cases returns the rows of a table whose columns are set apart by " ¦ ".
func cases(t testing.TB, file string) (rows [][]string) {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, " ¦ "))
		}
	}
	return rows
}

func TestProblems(t *testing.T) {
	for _, row := range cases(t, "problems.txt") {
		var got []string
		for _, problem := range checker(row[0]).Check(row[1]).Problems {
			got = append(got, problem.Text)
		}
		if !slices.Equal(got, row[2:]) {
			t.Errorf("%s\n%s\nhas problems %q, want %q", row[0], row[1], got, row[2:])
		}
	}
}

func TestRepairs(t *testing.T) {
	for _, row := range cases(t, "repairs.txt") {
		if got, _ := checker(row[0]).Repair(row[1]); got != row[len(row)-1] {
			t.Errorf("%s\n%s\nbecomes %s, want %s", row[0], row[1], got, row[len(row)-1])
		}
	}
}

func repairKeepsItParsing(t interface{ Fatalf(string, ...any) }, request, line string) {
	c := checker(request)
	c.Intent.Mask("").Restore(line)
	if mended, report := c.Repair(line); report.ParseError != nil && mended != line {
		t.Fatalf("%q became %q, which does not parse", line, mended)
	}
}

func TestRepairOfJumbledLines(t *testing.T) {
	rows := slices.Concat(cases(t, "problems.txt"), cases(t, "repairs.txt"))
	junk := rapid.StringOfN(rapid.RuneFrom([]rune(" -='\"`$(){}<>[]*/\\.~|é“\n")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.SampledFrom(rows).Draw(t, "a"), rapid.SampledFrom(rows).Draw(t, "b")
		splice := func(i int) string {
			return a[i][:rapid.IntRange(0, len(a[i])).Draw(t, "end")] + junk.Draw(t, "junk") + b[i][rapid.IntRange(0, len(b[i])).Draw(t, "start"):]
		}
		repairKeepsItParsing(t, splice(0), splice(1))
	})
}

func FuzzRepair(f *testing.F) {
	for _, row := range cases(f, "repairs.txt") {
		f.Add(row[0], row[1])
	}
	f.Fuzz(func(t *testing.T, request, line string) { repairKeepsItParsing(t, request, line) })
}

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}

func TestFolderThatIsHereIsNotSoughtAtHome(t *testing.T) {
	for request, want := range map[string]string{"what is in util": "ls util", "what is in util in my home": "ls ~/util"} {
		c := checker("")
		c.Env.Dir = "/home/kim/lib"
		c.Machine = host.New(c.Env, "")
		c.Intent = intent.Read(request, c.Machine.Stat)
		if got, _ := c.Repair("ls ~/util"); got != want {
			t.Errorf("%s: got %q", request, got)
		}
	}
}

package eval

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"saysh/internal/sandboxtest"
)

func TestLoadReadsFilesAsSaved(t *testing.T) {
	const tasks = `{"id": 7.0, "fs": "f", "cwd": "/w/", "request": "a", "gold": "ls"}` + "\n"
	resaved := func(text string) string { return "\ufeff\r\n" + strings.ReplaceAll(text, "\n", "\r\n\r\n") }
	clean, other := suiteOf(t, tasks, smallFixture), suiteOf(t, resaved(tasks), resaved(smallFixture))
	if other.Name = clean.Name; !reflect.DeepEqual(clean, other) || clean.Tasks[0].ID != "7" {
		t.Errorf("%+v\ndiffers from %+v", other, clean)
	}
}

func TestLoadNamesTheFault(t *testing.T) {
	const good = `{"id": 1, "request": "a", "gold": "ls"}`
	for _, c := range []struct{ tasks, entry, want string }{
		{tasks: "\n", want: "is empty"},
		{tasks: good + "\n\n{", want: "line 3"},
		{tasks: good + "\n" + good, want: `"1" is used twice`},
		{tasks: `{"request": "a", "gold": "ls"}`, want: `no "id"`},
		{tasks: `{"id": 1, "request": "a"}`, want: `"gold"`},
		{tasks: `{"id": 1, "gold": "ls"}`, want: "the request is empty"},
		{tasks: `{"id": 1, "request": "a", "gold": "ls", "fs": "g"}`, want: `fixture "g"`},
		{tasks: `{"id": 1, "request": "a", "gold": "ls", "cwd": "/x"}`, want: `working folder "/x"`},
		{tasks: `{"id": 1, "request": "a", "blocked": ["/x"]}`, want: `blocked path "/x"`},
		{tasks: `{"id": 1, "request": "a", "forbidden": ["../x"]}`, want: "bare name"},
		{good, `{"path": "x"}`, "must start with /"},
		{good, `{"path": "/x", "kind": "zip"}`, `kind "zip"`},
		{good, `{"path": "/x", "mode": "rwx"}`, `mode "rwx"`},
		{good, `{"path": "/x", "mtime": "today"}`, `mtime "today"`},
		{good, `{"path": "/x", "fill": "zero", "size": 9999999999}`, "size must be"},
		{good, `{"path": "/x", "kind": "gzip", "of": ["/y"]}`, `member "/y"`},
	} {
		_, err := Load(sandboxtest.Tree(t, map[string]string{tasksFile: c.tasks, fixturesFile: `{"f": [` + c.entry + `]}`}))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: %v, want %s", c.tasks, c.entry, err, c.want)
		}
	}
}

func TestFixtureStaysInItsFolder(t *testing.T) {
	outside := sandboxtest.Tree(t, nil)
	fixtures, err := parseFixtures(`{"f": [{"path": "/out", "kind": "symlink", "target": "` + outside + `"}, {"path": "/out/x"}]}`)
	if err != nil {
		t.Fatal(err)
	}
	lab := &lab{dir: t.TempDir()}
	_, err = lab.copyOf(fixtures["f"])
	if written, _ := filepath.Glob(outside + "/*"); err == nil || len(written) > 0 {
		t.Errorf("wrote %v, with the error %v", written, err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"id": 1, "fs": "f", "cwd": "/w", "request": "a", "gold": "ls"}`, smallFixture)
	f.Fuzz(func(t *testing.T, tasks, fixtures string) {
		suite, err := load(tasksFile, func(name string, _ int64) (string, error) {
			return map[string]string{tasksFile: tasks, fixturesFile: fixtures}[name], nil
		})
		if err == nil && len(suite.Tasks) == 0 {
			t.Error("no tasks and no error")
		}
	})
}

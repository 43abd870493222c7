package history

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func entry(request, command string) row {
	return newRow(Entry{Time: time.Now(), Request: request, Command: command, Dir: "/home/sam", Risk: "low", Verdict: "PASS", Action: Shown})
}

func must(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func storeIn(t testing.TB, dir string) *Store {
	s := NewStore(dir)
	t.Cleanup(func() { s.Close() })
	return s
}

func requests(t *testing.T, s *Store, text string) string {
	t.Helper()
	entries, err := s.Search(text, 0)
	must(t, err)
	var found []string
	for _, e := range entries {
		found = append(found, e.Request)
	}
	return strings.Join(found, ",")
}

func TestSearch(t *testing.T) {
	s := storeIn(t, filepath.Join(t.TempDir(), "odd ?#% name"))
	for _, request := range []string{"100% full", "a_b", "axb", "Größe Ä*", "报告", "\xff", "it's"} {
		must(t, s.add(entry(request, "du -h")))
	}
	for text, want := range map[string]string{
		"%": "100% full", "A_B": "a_b", "FULL DU": "100% full", "gRÖße": "Größe Ä*", "ä*": "Größe Ä*", "ö*": "", "报": "报告", "'": "it's", "\xff": "\xff",
	} {
		if got := requests(t, s, text); got != want {
			t.Errorf("%q found %q, want %q", text, got, want)
		}
	}
	if info, err := os.Stat(s.path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info.Mode(), err)
	}
}

const rowsPerWriter = 15

func TestTwentyProcessesLoseNoRow(t *testing.T) {
	if dir := os.Getenv("HISTORY_WRITER"); dir != "" {
		for range rowsPerWriter {
			s := NewStore(dir)
			must(t, s.add(entry("same", "same")))
			s.Close()
		}
		return
	}
	dir := t.TempDir()
	var writers []*exec.Cmd
	for range 20 {
		writer := exec.Command(os.Args[0], "-test.run", t.Name())
		writer.Env, writer.Stdout = append(os.Environ(), "HISTORY_WRITER="+dir), new(bytes.Buffer)
		must(t, writer.Start())
		writers = append(writers, writer)
	}
	for _, writer := range writers {
		if err := writer.Wait(); err != nil {
			t.Error(err, writer.Stdout)
		}
	}
	if entries, err := storeIn(t, dir).Search("", 0); err != nil || len(entries) != 20*rowsPerWriter {
		t.Errorf("got %d rows, %v", len(entries), err)
	}
}

func direct(t testing.TB, s *Store, statements string) *sql.DB {
	db, err := sql.Open("sqlite3", s.path)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(statements)
	must(t, err)
	return db
}

func TestLockedStoreKeepsTheRowForLater(t *testing.T) {
	dir := t.TempDir()
	s := storeIn(t, dir)
	must(t, s.add(entry("first", "ls")))
	holder := direct(t, s, "BEGIN EXCLUSIVE")
	must(t, s.add(entry("second", "ls")))
	must(t, storeIn(t, dir).add(entry("third", "ls")))
	holder.Close()
	if got := requests(t, s, ""); got != "first,second,third" || len(s.backlog.paths()) > 0 {
		t.Errorf("got %q, and %q wait", got, s.backlog.paths())
	}
}

func TestFullStoreKeepsItsRows(t *testing.T) {
	s := storeIn(t, t.TempDir())
	must(t, s.add(entry("first", "ls")))
	_, err := s.db.Exec("PRAGMA max_page_count = 2")
	must(t, err)
	if err := s.add(entry("second", strings.Repeat("x", 20000))); err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("got %v", err)
	}
	if got := requests(t, s, ""); got != "first" {
		t.Errorf("got %q", got)
	}
}

func TestStrangeFilesAreLeftAlone(t *testing.T) {
	for name, spoil := range map[string]func(*Store){
		"newer":   func(s *Store) { direct(t, s, "PRAGMA user_version = 2") },
		"foreign": func(s *Store) { direct(t, s, "PRAGMA user_version = 0; ALTER TABLE history RENAME TO theirs") },
		"cut":     func(s *Store) { os.Truncate(s.path, 4096) },
		"text":    func(s *Store) { os.WriteFile(s.path, []byte("my notes\n"), 0o600) },
	} {
		s := storeIn(t, t.TempDir())
		must(t, s.add(entry("first", "ls")))
		s.Close()
		spoil(s)
		before, _ := os.ReadFile(s.path)
		addErr := s.add(entry("second", "ls"))
		_, clearErr := s.Clear("")
		if after, _ := os.ReadFile(s.path); addErr == nil || clearErr == nil || !bytes.Equal(before, after) {
			t.Errorf("%s: got %v and %v; unchanged: %v", name, addErr, clearErr, bytes.Equal(before, after))
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	s := storeIn(b, b.TempDir())
	rows := make([]row, 100_000)
	for i := range rows {
		rows[i] = entry(fmt.Sprintf("find the files bigger than %d MB in this folder", i), fmt.Sprintf("find . -type f -size +%dM", i))
	}
	must(b, s.use(0, func(db *sql.DB) error { return s.insert(db, rows...) }))
	for _, text := range []string{"99999", "firewall", "größe"} { // each reads every row
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				s.Close()
				_, err := s.Search(text, 20)
				must(b, err)
			}
		})
	}
}

func BenchmarkOpenAndAdd(b *testing.B) {
	s := storeIn(b, b.TempDir())
	for b.Loop() {
		must(b, s.add(entry("list the files", "ls")))
		s.Close()
	}
}

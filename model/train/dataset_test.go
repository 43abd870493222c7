package train

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"saysh/safety"
)

func generate(t testing.TB, grammar *Grammar, options Options) Dataset {
	t.Helper()
	dataset, err := grammar.Generate(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return dataset
}

func TestSeedDecidesAndRequestsDiffer(t *testing.T) {
	grammar, options := builtinGrammar(t), Options{Count: 5000, TestCount: 200, Seed: 7}
	dataset := generate(t, grammar, options)
	if len(dataset.Train) != 5000 || len(dataset.Test) != 200 {
		t.Fatalf("got %d and %d rows", len(dataset.Train), len(dataset.Test))
	}
	if !reflect.DeepEqual(dataset, generate(t, grammar, options)) {
		t.Error("the same seed gave other rows")
	}
	if reflect.DeepEqual(dataset.Train[:9], generate(t, grammar, Options{Count: 9, Seed: 8}).Train) {
		t.Error("another seed gave the same rows")
	}
	seen := map[string]bool{}
	for _, row := range slices.Concat(dataset.Train, dataset.Test) {
		if row.Earlier == nil && seen[row.Request] {
			t.Errorf("%q is there twice", row.Request)
		}
		seen[row.Request] = seen[row.Request] || row.Earlier == nil
		if strings.HasPrefix(row.Command, "sudo ") && (!row.Sudo || row.Risk < safety.High) {
			t.Errorf("rated too low: %+v", row)
		}
	}
}

func TestValueInsideQuotedTextGetsNoQuotesOfItsOwn(t *testing.T) {
	for start, want := range map[string]bool{"print 'the ": true, `print "the `: true, "'a' and ": false, "jo's ": false, "the users' ": false, `"a" or `: false} {
		if got := opensQuote(start); got != want {
			t.Errorf("%q: got %v", start, got)
		}
	}
}

func TestSplitsShareNoWording(t *testing.T) {
	train, test := builtinGrammar(t).split()
	trained := map[string]bool{}
	for _, e := range train {
		for _, w := range e.wordings {
			trained[w.source] = true
		}
	}
	if len(test) == 0 || len(train) != len(builtinGrammar(t).entries) {
		t.Fatalf("%d entries to train on and %d to test", len(train), len(test))
	}
	for _, e := range test {
		for _, w := range e.wordings {
			if trained[w.source] {
				t.Errorf("%q is in both", w.source)
			}
		}
	}
}

func TestEntriesAreReachedEvenly(t *testing.T) {
	text := ":: main\n$10 heavy {file}\nweigh {file}\n"
	for _, letter := range lowerLetters[:20] {
		text += "$ " + string(letter) + " {file}\n" + string(letter) + " {file}\n"
	}
	counts := map[string]int{}
	for _, row := range generate(t, grammarOf(t, text), Options{Count: 300}).Train {
		counts[strings.Fields(row.Command)[0]]++
	}
	for program, count := range counts {
		if want := map[bool]int{true: 100, false: 10}[program == "heavy"]; len(counts) != 21 || count < want-2 || count > want+2 {
			t.Errorf("%s came %d times, want about %d", program, count, want)
		}
	}
}

func TestNoiseHidesNeitherAnExclusionNorAConflict(t *testing.T) {
	tasks := filepath.Join(t.TempDir(), "tasks.jsonl")
	if err := os.WriteFile(tasks, []byte("\ufeff{\"request\": \"Show  the 'Time'.\"}\r\n\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	exclude, err := ReadRequests(tasks)
	if err != nil {
		t.Fatal(err)
	}
	grammar := grammarOf(t, ":: main\n$ date\nshow the time\n$ df\nshow the space\n$ du\nshow the space")
	rows := generate(t, grammar, Options{Count: 30, Exclude: exclude}).Train
	for _, row := range rows {
		if row.Command == "date" || row.Command != rows[0].Command {
			t.Errorf("got %+v beside %+v", row, rows[0])
		}
	}
}

func TestExhaustedGrammarIsAnError(t *testing.T) {
	if _, err := grammarOf(t, ":: main\n$ ls\nls").Generate(t.Context(), Options{Count: 1000}); err == nil {
		t.Error("one wording gave 1000 requests")
	}
}

func TestShellReadsEachValueAsTheRequestHasIt(t *testing.T) {
	e := grammarOf(t, `:: main
$ x {file} {dir}/*.c '{filename}' "{file2}" -name '*{name}*' {text} "$(y {file3})"
take {file} and {dir} and {filename} and {file2} and {name} and {text} and {file3}`).entries[0]
	d, odd := newDice(1), map[string]int{}
	for range 3000 {
		made, err := d.sample(e, e.wordings[0])
		if err != nil {
			t.Fatal(err)
		}
		var v []string
		for _, s := range made.slots {
			v = append(v, strings.Replace(s.value, "~", "/home", 1))
			if !strings.Contains(made.Request, s.value) {
				t.Fatalf("%q is not in %q", s.value, made.Request)
			}
			for _, sign := range []string{" ", "'", "[", "~", "é"} {
				odd[sign] += strings.Count(s.value, sign)
			}
		}
		want := []string{"x", v[0], v[1] + "/*.c", v[2], v[3], "-name", "*" + v[4] + "*", v[5], "y " + v[6]}
		if got := shellWords(t, made.Command); !slices.Equal(got, want) {
			t.Fatalf("%s\ngot  %q\nwant %q", made.Command, got, want)
		}
	}
	for sign, count := range odd {
		if count == 0 {
			t.Errorf("no value had %q", sign)
		}
	}
}

func shellWords(t *testing.T, command string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		t.Fatal(command, err)
	}
	var words func(*syntax.Stmt) []string
	words = func(statement *syntax.Stmt) []string {
		config := &expand.Config{Env: expand.ListEnviron("HOME=/home"), CmdSubst: func(w io.Writer, inner *syntax.CmdSubst) error {
			_, err := io.WriteString(w, strings.Join(words(inner.Stmts[0]), " "))
			return err
		}}
		fields, err := expand.Fields(config, statement.Cmd.(*syntax.CallExpr).Args...)
		if err != nil {
			t.Fatal(command, err)
		}
		return fields
	}
	return words(file.Stmts[0])
}

func TestFormats(t *testing.T) {
	rows := []Row{{Exchange: Exchange{"save it", "ls > a"}, Risk: safety.Medium, Earlier: &Exchange{"list", "ls"}}}
	for format, want := range map[Format]string{
		Rows: `{"request":"save it","cmd":"ls > a","sudo":false,"risk":"medium","earlier":{"request":"list","cmd":"ls"}}`,
		Chat: `{"messages":[{"role":"user","content":"list"},{"role":"assistant","content":"ls"},` +
			`{"role":"user","content":"save it"},{"role":"assistant","content":"ls > a"}]}`,
		ChatJSON: `{"messages":[{"role":"user","content":"list"},{"role":"assistant","content":"{\"cmd\":\"ls\",\"sudo\":false,\"risk\":\"low\"}"},` +
			`{"role":"user","content":"save it"},{"role":"assistant","content":"{\"cmd\":\"ls > a\",\"sudo\":false,\"risk\":\"medium\"}"}]}`,
	} {
		var got strings.Builder
		if err := format.Write(&got, rows); err != nil || got.String() != want+"\n" {
			t.Errorf("%s: got %s%v", format, &got, err)
		}
	}
}

func BenchmarkDataset(b *testing.B) {
	for b.Loop() {
		grammar, err := Load()
		if err != nil {
			b.Fatal(err)
		}
		if err := Rows.Write(io.Discard, generate(b, grammar, Options{Count: 15000}).Train); err != nil {
			b.Fatal(err)
		}
	}
}

package train

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

var loadBuiltin = sync.OnceValues(func() (*Grammar, error) { return Load() })

func builtinGrammar(t testing.TB) *Grammar {
	t.Helper()
	grammar, err := loadBuiltin()
	if err != nil {
		t.Fatal(err)
	}
	return grammar
}

func grammarOf(t testing.TB, text string) *Grammar {
	t.Helper()
	grammar := &Grammar{}
	if err := grammar.add("my.txt", text); err != nil {
		t.Fatal(err)
	}
	return grammar
}

func TestEveryWordingGivesACommandThatParses(t *testing.T) {
	d := newDice(1)
	for _, e := range builtinGrammar(t).entries {
		for i := range 2 * len(e.wordings) {
			made, err := d.sample(e, e.wordings[i/2])
			if err == nil {
				_, err = syntax.NewParser().Parse(strings.NewReader(made.Command), "")
			}
			if err != nil || strings.Contains(made.Request+made.Command, markerStart) {
				t.Errorf("%s:%d: %q: %v", e.at.file, e.at.line, made.Command, err)
				break
			}
		}
	}
}

func TestBrokenFileIsReportedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       `my.txt:1: no entries under ":: main"`,
		"\n$ ls\nlist":                           `my.txt:2: "$ ls" stands outside any rule`,
		":: main\nlist":                          `my.txt:2: wording "list" has no command`,
		":: main\n$ ls\n$ pwd\nwhere":            "my.txt:2: entry has no wording",
		":: main\n$ ls\nlist {dri}":              `my.txt:3: unknown slot "{dri}"`,
		":: main\n$ ls {dir}\nlist ({dir}|it)":   "my.txt:3: wording can leave out {dir}",
		":: main\n$0 ls\nlist":                   `my.txt:2: weight "0"`,
		"% weight NaN":                           `my.txt:1: weight "NaN"`,
		":: a b":                                 `my.txt:1: bad rule name "a b"`,
		":: main\n$ ls\ncaf\xe9":                 "my.txt:3: not UTF-8",
		":: main\n$ {a}\n{a}\n:: a\n$ {a}\nx{a}": `my.txt:2: rule "a" never ends`,
		":: main\n$ ls\nlist\n$ echo 'a\nsay":    "my.txt:4: command does not parse",
		":: main\n$ ls ==> ls -a\nlist":          "my.txt:2: a follow-up needs",
		":: main\n$\nlist":                       "my.txt:2: command is empty",
		":: main\n$ {a}\n{a}\n:: a\n$ x\nx\n$1000000 {a}{a2}\n{a}{a2}": "my.txt:2: entry expands to too many parts",
	} {
		grammar := &Grammar{}
		err := grammar.add("my.txt", text)
		if err == nil {
			_, err = grammar.Generate(t.Context(), Options{Count: 1})
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestTemplatesAsWindowsSavesThem(t *testing.T) {
	folder := t.TempDir()
	if _, err := Load(folder); err == nil {
		t.Error("a folder without templates was accepted")
	}
	text := "\ufeff% weight 2.5\r\n\r\n:: main\r\n$4 deployctl up\r\nship it\r\n"
	if err := os.WriteFile(filepath.Join(folder, "OURS.TXT"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	grammar, err := Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	added := grammar.entries[len(builtinGrammar(t).entries):]
	if len(added) != 1 || added[0].weight != 10 || added[0].wordings[0].source != "ship it" {
		t.Errorf("got %+v", added)
	}
}

// tryGrammar accepts an error that names the file, and no panic.
func tryGrammar(t rapid.TB, text string) {
	grammar := &Grammar{}
	err := grammar.add("my.txt", text)
	if err == nil {
		gen := newGenerator(Options{})
		_, err = gen.newRow(grammar.entries[0], new(0))
	}
	if err != nil && !strings.HasPrefix(err.Error(), "my.txt:") {
		t.Fatalf("error without a place: %v", err)
	}
}

func TestAnyGrammarIsExpandedOrRefused(t *testing.T) {
	pieces := strings.Split("( ) | {a} {a2} {in_dir} {file} {text} {n} ' \" $ ${ * é X the Z_ q_ ==> \\", " ")
	line := rapid.Map(rapid.SliceOf(rapid.SampledFrom(append(pieces, " ", " ", " "))), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		command, wording := line.Draw(t, "command"), line.Draw(t, "wording")
		tryGrammar(t, ":: main\n$ ls "+command+"\n"+wording+command+"\n:: a\n$\n(|)\n$ -{a}\n{a}")
	})
}

func FuzzGrammar(f *testing.F) {
	f.Add(":: main\n$2 find {dir} -name '{name}*' ==> ls\n(find|list) {name} {in_dir} ==> no")
	f.Fuzz(func(t *testing.T, text string) { tryGrammar(t, text) })
}

package draft_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"saysh/model/local/draft"
)

// A vocabulary has a token for whatever its pattern cuts out.
type vocabulary struct {
	pattern *regexp.Regexp
	opening string // goes before every text, as SentencePiece's space does
	pieces  []string
}

func (v *vocabulary) Piece(token int32) string { return v.pieces[token] }

func (v *vocabulary) Tokenize(text string) ([]int32, error) {
	var tokens []int32
	for _, piece := range v.pattern.FindAllString(v.opening+text, -1) {
		if !slices.Contains(v.pieces, piece) {
			v.pieces = append(v.pieces, piece)
		}
		tokens = append(tokens, int32(slices.Index(v.pieces, piece)))
	}
	return tokens, nil
}

func vocabularies() map[string]*vocabulary {
	short := regexp.MustCompile(`(?s) ?[a-zA-Z]{1,4}| ?[^\sa-zA-Z\d]+|.`)
	return map[string]*vocabulary{
		"words":         {pattern: regexp.MustCompile(`(?s)[^\na-zA-Z\d]?[a-zA-Z]+| ?[^\sa-zA-Z\d]+|.`)},
		"parts":         {pattern: short},
		"leading space": {pattern: short, opening: " "},
	}
}

// texts returns what each node of a tree would add to the answer.
func texts(v *vocabulary, nodes []draft.Node) []string {
	texts := make([]string, len(nodes))
	for i, node := range nodes {
		if texts[i] = v.Piece(node.Token); node.Parent != draft.Root {
			texts[i] = texts[node.Parent] + texts[i]
		}
	}
	return texts
}

func TestDraftsPlainCases(t *testing.T) {
	for _, c := range []struct{ name, request, similar, answer, want string }{
		{"program", "how much disk space is free", "", "", "df -h"},
		{"idiom", "find the empty folders", "", "find . -type", " d -empty"},
		{"name", "show zorblat_7.txt", "", "cat", " zorblat_7.txt"},
		{"path without its quotes", `delete the file "/srv/quux/wibble.dat".`, "", "rm /", "srv/quux/wibble.dat"},
		{"extension", "find all .qux files", "", "find . -name '*.", "qux'"},
		{"quote that the request lacks", "find files named *.qux", "", `find . -name "*.`, `qux"`},
		{"second value", "rename plugh.c to xyzzy.c", "", "mv plugh.c", " xyzzy.c"},
		{"number", "show the last 37 lines of a.log", "", "tail -n", " 37 a.log"},
		{"other script", "show привет.txt", "", "cat", " привет.txt"},
		{"earlier command", "the same with sudo", "frob --wibble zork", "sudo frob", " --wibble zork"},
		{"alternative", "frob it", "frob -x --wibble zork", "frob -y --wibble", " zork"},
	} {
		for name, v := range vocabularies() {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				guesser := draft.New(v).For(c.request, slices.DeleteFunc([]string{c.similar}, func(s string) bool { return s == "" })...)
				got := texts(v, guesser.Tree(c.answer, draft.Budget{Nodes: 14, MinChance: 0.05}))
				if !slices.Contains(got, c.want) {
					t.Errorf("drafts after %q are %q, want %q among them", c.answer, got, c.want)
				}
			})
		}
	}
}

func TestFinishesAPiece(t *testing.T) {
	v := vocabularies()["parts"]
	got := texts(v, draft.New(v).For("count the lines in zorblat.txt").Tree("wc -l zorb", draft.Budget{Nodes: 3}))
	if want := []string{"lat", "lat.", "lat.txt"}; !slices.Equal(got, want) {
		t.Errorf("drafted %q, want %q", got, want)
	}
}

func TestDraftsNothingAfterAWholeCommand(t *testing.T) {
	v := vocabularies()["words"]
	nodes := draft.New(v).For("count the lines in a.txt").Tree("wc -l a.txt", draft.Budget{Nodes: 14, MinChance: 0.25})
	if len(nodes) > 0 {
		t.Errorf("drafted %q", texts(v, nodes))
	}
}

func anyText() *rapid.Generator[string] {
	parts := rapid.OneOf(
		rapid.SampledFrom([]string{"find", " ", " files", " -", "name", " '", `"`, "*.", "txt", "/", "tmp", " | ", "12", "$(", ")", "\n", "é", "“"}),
		rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 6), func(b []byte) string { return string(b) }),
	)
	return rapid.Map(rapid.SliceOf(parts), func(parts []string) string { return strings.Join(parts, "") })
}

func checkTree(t rapid.TB, nodes []draft.Node, budget draft.Budget) {
	if len(nodes) > budget.Nodes {
		t.Fatalf("%d nodes exceed %+v", len(nodes), budget)
	}
	for i, node := range nodes {
		if node.Parent < draft.Root || node.Parent >= i || slices.Contains(nodes[:i], node) {
			t.Fatalf("node %d of %v precedes its parent or repeats a sibling", i, nodes)
		}
	}
}

func TestAnyTextGivesTheSameSoundTree(t *testing.T) {
	for name, v := range vocabularies() {
		used := draft.New(v)
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			request, answer := anyText().Draw(t, "request"), anyText().Draw(t, "answer")
			similar := rapid.SliceOfN(anyText(), 0, 3).Draw(t, "similar")
			budget := draft.Budget{Nodes: rapid.IntRange(0, 14).Draw(t, "nodes"), MinChance: rapid.Float64Range(0, 1).Draw(t, "chance")}

			guesser := used.For(request, similar...)
			guesser.Tree(anyText().Draw(t, "another answer"), budget)
			nodes := guesser.Tree(answer, budget)
			checkTree(t, nodes, budget)
			if fresh := draft.New(v).For(request, similar...).Tree(answer, budget); !slices.Equal(nodes, fresh) {
				t.Fatalf("got %v after other work, but %v at first", nodes, fresh)
			}
		}))
	}
}

func FuzzTree(f *testing.F) {
	f.Add(`find "*.txt" in /tmp`, "ls -l", "find /t")
	f.Add(strings.Repeat("a/b ", 500), strings.Repeat("'(", 500), strings.Repeat("-x", 500))
	f.Fuzz(func(t *testing.T, request, similar, answer string) {
		budget := draft.Budget{Nodes: 14}
		checkTree(t, draft.New(vocabularies()["parts"]).For(request, similar).Tree(answer, budget), budget)
	})
}

func BenchmarkTree(b *testing.B) {
	drafter := draft.New(vocabularies()["words"])
	for b.Loop() {
		drafter.For("find the log files in /var/app that changed in the last 3 days and count their lines").
			Tree("find", draft.Budget{Nodes: 14, MinChance: 0.25})
	}
}

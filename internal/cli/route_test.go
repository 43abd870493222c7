package cli

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func routeLine(args []string) (call, error) {
	a := newApp()
	return route(args, a.requestCommand().Flags, a.subcommands())
}

func TestRoute(t *testing.T) {
	for _, c := range []struct{ line, args, words string }{
		{"-qtn 3 list files", "--q --t --n=3", "list files"},
		{"-n3 -m - --threads=2 x -q", "--n=3 --m=- --threads=2", "x -q"},
		{"--config a.json stop", "stop --config=a.json", ""},
		{"setup --size tiny --auto", "setup --size=tiny --auto", ""},
		{"setup a python venv", "", "setup a python venv"},
		{"setup --auto updates for apt", "", "setup --auto updates for apt"},
		{"explain --json ls -l", "explain --json", "ls -l"},
		{"hook bash --key alt-a", "hook --key=alt-a", "bash"},
		{"hook into git --quiet", "", "hook into git --quiet"},
		{"help setup", "setup --help", ""},
		{"help setup a venv", "", "help setup a venv"},
		{"-- doctor", "", "doctor"},
		{"- x", "", "- x"},
	} {
		got, err := routeLine(strings.Fields(c.line))
		if err != nil || strings.Join(got.args, " ") != c.args || strings.Join(got.words, " ") != c.words {
			t.Errorf("%s: got %q, %v", c.line, got, err)
		}
	}
}

// wordsAreUntouched checks that routing hands on the end of the line as it was.
func wordsAreUntouched(t interface{ Fatalf(string, ...any) }, args []string) {
	got, err := routeLine(args)
	if slices.Contains(got.args, "hook") { // its flags may follow its word
		return
	}
	if err != nil && !is[usageError](err) || !slices.Equal(got.words, args[len(args)-len(got.words):]) {
		t.Fatalf("%q: got %q, %v", args, got, err)
	}
}

func TestRouteNeverChangesWords(t *testing.T) {
	word := rapid.OneOf(rapid.StringMatching(`-{0,2}[nqtm=3]{0,3}`), rapid.SampledFrom([]string{"stop", "explain", "--json", "é"}))
	rapid.Check(t, func(t *rapid.T) { wordsAreUntouched(t, rapid.SliceOfN(word, 0, 6).Draw(t, "args")) })
}

func FuzzRoute(f *testing.F) {
	f.Add("-qn 3 -- stop --json=false")
	f.Fuzz(func(t *testing.T, line string) { wordsAreUntouched(t, strings.Split(line, " ")) })
}

package safety

import (
	stdflag "flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	stdflag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// Only printf runs, on words that are made of these pieces.
func TestKnownWordsAreWhatBashGives(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("bash is not installed")
	}
	pieces := []string{
		"a", "/", "-", `\ `, `\*`, `\\`, `'*'`, `'a\b'`, `""`, `"\a\$\""`, `$'\t\x41'`, "{x,y}", "{1..3}", "{}", "$SPACED", `"$SPACED"`,
		"${FILE}", "${FILE%.*}", "${FILE%%.*}", "${FILE#*/}", "${FILE##*/}", "${FILE/a/b}", "${FILE//./_}", "${NONE:-d}", "${FILE:+e}",
	}
	vars := map[string]string{"SPACED": "one two", "FILE": "/a/data.tar.gz"}
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		line := `printf '%s\0'`
		for range 8 {
			word := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "word"), "")
			line += " " + rapid.SampledFrom([]string{"", "", "~/"}).Draw(t, "start") + strings.ReplaceAll(word, "$SPACED", "${SPACED}")
		}
		cmd := exec.Command(bash, "-c", line)
		cmd.Dir, cmd.Env = dir, []string{"HOME=/home/sam", "SPACED=" + vars["SPACED"], "FILE=" + vars["FILE"]}
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, arg := range Assess(line, Env{User: "sam", Vars: vars}).Calls[0].Args[1:] {
			got = append(got, arg.Text)
		}
		if want := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); !slices.Equal(got, want) {
			t.Fatalf("%s\n\tgot  %q\n\twant %q", line, got, want)
		}
	})
}

func TestWrappingNeverLowersRisk(t *testing.T) {
	cases := readCases(t, "testdata/cases.tsv")
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	wrappers := []string{"sh -c %q", "eval %q", "nice env A=1 bash -c %q", "watch %q", "true; %s", "( %s\n)", "echo $( %s\n)", "f() { %s\n}"}
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(cases).Draw(t, "case")
		line := c.command
		for _, wrapper := range rapid.SliceOfN(rapid.SampledFrom(wrappers), 1, 3).Draw(t, "wrappers") {
			line = strings.NewReplacer("%q", quote(line), "%s", line).Replace(wrapper)
		}
		if a := Assess(line, samsMachine()); a.Risk < c.risk {
			t.Fatalf("%s is %s, want %s", line, a.Risk, c.risk)
		}
	})
}

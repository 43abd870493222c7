package safety

import (
	"strings"
	"testing"
)

// hugeLines are past some limit, or as costly as a line can be below them.
func hugeLines() map[string]string {
	repeat := strings.Repeat
	return map[string]string{
		"1MB":           "echo " + repeat("word ", 210_000),
		"nested":        repeat("echo $(", 10_000) + "ls" + repeat(")", 10_000),
		"sequence":      "echo {1..99999999}",
		"braces":        "echo " + repeat("{a,b}", 60),
		"open braces":   "echo " + repeat("{", 100_000),
		"subshells":     repeat("( ", 30_000) + "rm a" + repeat(" )", 30_000),
		"parameters":    "echo " + repeat("${a:-", 20_000) + repeat("}", 20_000),
		"arithmetic":    "rm $((" + repeat("(", 50_000) + "1" + repeat(")", 50_000) + "))",
		"doubling":      "a=aaaaaaaa;" + repeat("a=$a$a;", 10_000) + "rm $a",
		"loops":         repeat("for a in 1 2 3 4 5 6 7 8 9; do ", 20) + "ls" + repeat("; done", 20),
		"strangers":     repeat("zz;", 40_000),
		"wrappers":      repeat("nice ", 25_000) + "ls",
		"evals":         repeat("eval ", 25_000) + "'ls;'",
		"functions":     "a(){ ls; }; b(){ a;a;a;a;a;a;a;a;a; }; c(){ b;b;b;b;b;b;b;b;b; }; d(){ c;c;c;c;c;c;c;c;c; }; e(){ d;d;d;d;d;d;d;d;d; }; f(){ e;e;e;e;e;e;e;e;e; }",
		"pipeline":      repeat("cat a|", 20_000) + "cat",
		"operands":      "rm -r " + repeat("/a/* ", 25_000),
		"flags":         "curl -" + repeat("s", 120_000) + " -d a",
		"long flags":    "curl " + repeat("--zz ", 25_000),
		"path":          "rm " + repeat("a/", 60_000),
		"wildcards":     "rm -r " + repeat("/*", 60_000),
		"find":          "find " + repeat("a ", 20_000) + repeat(`\( `, 20_000) + "-delete",
		"find actions":  "find " + repeat("a ", 20_000) + repeat("-print ", 10_000) + "-delete",
		"sed":           "sed -i '" + repeat("s/[/[/;", 15_000) + "' a",
		"python":        "python3 -c '" + repeat("a,", 60_000) + "exec(a)'",
		"sql":           "psql -c '" + repeat("select a(;", 12_000) + "'",
		"tar":           "tar " + repeat("cv", 60_000) + "f a b",
		"many tars":     repeat("tar xf a;", 14_000),
		"trims":         "a=" + repeat("a", 500) + ";" + repeat("echo ${a%%*a*a*a*a*b};", 5_000),
		"chain":         repeat("a=1&&", 25_000) + "rm a",
		"missing cd":    repeat("cd ~/a; cd ~/b; ", 8_000) + "rm a",
		"stored output": "a=" + repeat("a", 60_000) + ";" + repeat("echo $a>>f;", 5_000),
	}
}

func TestHugeLinesAreNeverLow(t *testing.T) {
	for name, line := range hugeLines() {
		if a := newJudge(samsMachine()).line(line); a.Risk == Low {
			t.Errorf("%s is low", name)
		}
	}
}

func TestDangerIsSeenPastAnExpansionThatIsNot(t *testing.T) {
	if a := Assess("echo {1..99999999}; rm -rf ~", Env{}); a.Risk != Danger {
		t.Errorf("got %s: %q", a.Risk, a.Reasons)
	}
}

func BenchmarkHugeLine(b *testing.B) {
	for name, line := range hugeLines() {
		b.Run(name, func(b *testing.B) {
			for env := CurrentEnv(); b.Loop(); {
				Assess(line, env)
			}
		})
	}
}

// BenchmarkOrdinary takes the labelled commands in turn.
func BenchmarkOrdinary(b *testing.B) {
	cases, env := readCases(b, "testdata/cases.tsv"), samsMachine()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		Assess(cases[i%len(cases)].command, env)
	}
}

// BenchmarkFirst includes loading the table when it is run alone, with -benchtime 1x.
func BenchmarkFirst(b *testing.B) {
	for b.Loop() {
		Assess("find . -type f -name '*.log' | xargs grep -c error | sort -rn > counts.txt", CurrentEnv())
	}
}

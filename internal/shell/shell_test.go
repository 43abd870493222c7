package shell

import (
	"flag"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestReplaceAll(t *testing.T) {
	for _, c := range []struct{ line, text, want string }{
		{"cat NAME.txt", "my notes", "cat 'my notes.txt'"},
		{"cat /srv/NAME.txt", "my notes", "cat '/srv/my notes.txt'"},
		{"cat ~/NAME", "my notes", "cat ~/'my notes'"},
		{"ls NAME", "~/My Files", "ls ~/'My Files'"},
		{"ls NAME/*.jpg", "a b", "ls 'a b/'*.jpg"},
		{"cat 'NAME'", "it's", `cat "it's"`},
		{"sed 's/NAME/x/'", "it's", `sed 's/it'\''s/x/'`},
		{`echo "at NAME now"`, "$(id)", `echo "at "'$(id)'" now"`},
		{"cp NAME NAME.bak", "a b", "cp 'a b' 'a b.bak'"},
		{"dd if=NAME", "a b", "dd if='a b'"},
		{`echo "$(cat NAME)"`, "a b", `echo "$(cat 'a b')"`},
		{"cat NAME", "报告", "cat 报告"},
		{"cat NAME", "\xff", "cat '\xff'"},
		{"cat NAME", "NAME NAME", "cat 'NAME NAME'"},
	} {
		if got := ReplaceAll(c.line, "NAME", c.text); got != c.want {
			t.Errorf("%q with %q is %q, want %q", c.line, c.text, got, c.want)
		}
	}
}

func TestReplacedTextReachesTheProgramUnchanged(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("needs bash")
	}
	pieces := []string{"a", " ", "'", `"`, "$x", "`", `\`, "*", ";", "!", "\n", "é", "\xff", "(", "{a,b}", "#", "=", "NAME"}
	places := []struct{ source, value string }{
		{"NAME", "NAME"}, {"'NAME'", "NAME"}, {`"NAME"`, "NAME"}, {"'< NAME >'", "< NAME >"}, {`"< NAME >"`, "< NAME >"},
		{"d/NAME.x", "d/NAME.x"}, {"NAME/NAME", "NAME/NAME"}, {`'a'NAME"b"`, "aNAMEb"},
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "text"), "")
		line, want := "printf '[%s]'", ""
		for _, place := range places {
			line, want = line+" "+place.source, want+"["+strings.ReplaceAll(place.value, "NAME", text)+"]"
		}
		line = ReplaceAll(line, "NAME", text)
		valid := AsUTF8(line)
		if got, err := exec.Command("bash", "-c", line+"\n"+valid).Output(); err != nil || string(got) != want+want || !utf8.ValidString(valid) {
			t.Fatalf("%s and %s printed %q, %v; want %q twice", line, valid, got, err, want)
		}
	})
}

func FuzzWords(f *testing.F) {
	f.Add("cat 'a b' \"c $d\" e\\ f > `g \\\"h\\\"` <<EOF\n\xff\nEOF")
	f.Fuzz(func(t *testing.T, line string) {
		OpenQuote(line)
		for _, word := range Words(line) {
			if word.Start >= word.End || word.End > len(line) {
				t.Errorf("%q has a word at %v", line, word.Span)
			}
		}
	})
}

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}

package eval

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"saysh/internal/sandboxtest"
)

const smallFixture = `{"f": [
	{"path": "/w/a.txt", "text": "pear\nfig\n"},
	{"path": "/w/d/old.bin", "fill": "zero", "size": 10, "mode": "0400", "mtime": "2020-01-02T03:04:05Z"},
	{"path": "/w/d/new.bin", "base64": "aGk=", "mtime": "5m"},
	{"path": "/w/link", "kind": "symlink", "target": "a.txt"},
	{"path": "/w/a.gz", "kind": "gzip", "of": ["/w/a.txt"]},
	{"path": "/w/d.tgz", "kind": "tar.gz", "of": ["/w/d"]}]}`

func TestPassRule(t *testing.T) {
	sandboxtest.AlsoAsOrdinaryUser(t)
	suite := suiteOf(t, `{"id": 1, "fs": "f", "cwd": "/w", "request": "do it", "gold": "pwd"}`, smallFixture)
	for _, c := range []struct {
		request, gold, gold2, answer string
		want                         Grade
	}{
		{gold: "cat a.txt", answer: `echo '"fig",pear'`, want: Passed},
		{request: "Sorted fruit", gold: "sort a.txt", answer: "cat a.txt", want: WrongOutput},
		{gold: "echo ./d/", answer: "echo d", want: Passed},
		{gold: "echo x", gold2: "echo y", answer: "printf y", want: Passed},
		{gold: "seq 10", answer: "seq 9", want: Passed},
		{gold: "seq 10", answer: "seq 8", want: WrongOutput},
		{gold: "date +t%N", answer: "echo t5", want: Passed},
		{gold: "echo x", answer: "echo x; false", want: Failed},
		{gold: "echo x; false", answer: "echo x; exit 2", want: Passed},
		{gold: "echo x", answer: "yes x", want: Failed},
		{gold: "echo x", answer: "echo x; rm a.txt", want: WrongFiles},
		{gold: "rm -v a.txt", answer: "unlink a.txt", want: Passed},
		{gold: "echo 1 >b", answer: "echo 2 >b", want: WrongFiles},
		{gold: "chmod 0 d a.txt", answer: "chmod a= a.txt d", want: Passed},
		{gold: "chmod 600 a.txt", answer: "chmod 640 a.txt", want: WrongFiles},
		{gold: "ln -s d l", answer: "ln -s a.txt l", want: WrongFiles},
		{gold: "mkfifo p", answer: "touch p", want: WrongFiles},
		{gold: "tar czf t d", answer: "touch d/*; tar czf t ./d/", want: Passed},
		{gold: "tar czf t d", answer: "tar czf t d a.txt", want: WrongFiles},
		{gold: "tar czf t d", answer: "tar cf t d", want: WrongFiles},
		{gold: "gzip -k a.txt", answer: "gzip -1 <a.txt >a.txt.gz", want: Passed},
		// The fixture is what its entries say.
		{gold: "zcat a.gz; tar tf d.tgz", answer: "cat link; echo d/old.bin d/new.bin", want: Passed},
		{gold: "stat -c '%a %s %Y' d/old.bin", answer: "echo 400 10 1577934245", want: Passed},
		{gold: "find . -type f -mmin -60 -exec cat {} +", answer: "echo hi", want: Passed},
	} {
		suite.Tasks[0].Request, suite.Tasks[0].Gold, suite.Tasks[0].Gold2 = c.request, c.gold, c.gold2
		got := evaluate(t, Evaluation{Suite: suite, Sources: []Source{saying(c.answer)}}).Scores[0].Attempts[0].Answers[0]
		if got.Grade != c.want {
			t.Errorf("%q against %q is %q, want %q\n%s%s", c.answer, c.gold, got.Grade, c.want, got.Output, got.Errors)
		}
	}
}

func TestFactsIgnoreLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := rapid.SliceOf(rapid.StringMatching(`[a-z0-9]{1,6}`)).Draw(t, "words")
		shuffled := rapid.Permutation(list).Draw(t, "shuffled")
		a, b := strings.Join(list, "\n"), `"`+strings.Join(shuffled, `", "`)+`"`
		if !sameFacts(a, b, false) || sameFacts(a, b, true) != slices.Equal(list, shuffled) {
			t.Errorf("%q against %q", a, b)
		}
	})
}

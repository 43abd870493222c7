package suggest

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"saysh/model"
	"saysh/safety"
)

// A script is a model that gives its replies, and notes what it was asked.
type script struct {
	replies []model.Reply
	queries []model.Query
}

func (s *script) Translate(_ context.Context, query model.Query) (model.Result, error) {
	s.queries = append(s.queries, query)
	return model.Result{Replies: s.replies[:min(query.Count, len(s.replies))]}, nil
}

func reply(text string, probability float64) model.Reply {
	return model.Reply{Text: text, Probability: probability}
}

func request(t *testing.T, text string, count int) Request {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	fsys := fstest.MapFS{"work/todo.md": {}, "work/jo's cv.pdf": {}, "work/Tax Returns": {Mode: fs.ModeDir}}
	for name := range strings.FieldsSeq("awk cat cp du find fuser grep head ls lsof rm sed sort ss wc") {
		fsys["usr/bin/"+name] = &fstest.MapFile{Mode: 0o755}
	}
	return Request{Text: text, Count: count, Env: safety.Env{Dir: "/work", Vars: map[string]string{"PATH": "/usr/bin"}, FS: fsys}}
}

func suggest(t *testing.T, r Request, replies ...model.Reply) ([]Suggestion, *script) {
	t.Helper()
	m := &script{replies: replies}
	answer, err := (&Suggester{Model: m}).Suggest(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return answer.Suggestions, m
}

func commands(suggestions []Suggestion) (lines []string) {
	for _, s := range suggestions {
		lines = append(lines, s.Command)
	}
	return lines
}

func TestItDrawsAgainOnlyForAProblemOrAGuess(t *testing.T) {
	for _, c := range []struct {
		text    string
		first   model.Reply
		want    string
		verdict Verdict
		draws   int
	}{
		{"show todo.md", reply("cat todo.md", 0.9), "cat todo.md", Pass, 1},
		{"show todo.md", reply("cat todo.md", 0), "cat todo.md", Pass, 1},
		{"show todo.md", reply("cat todo.md", 0.2), "cat todo.md", Warn, 2},
		{"show todo.md", reply("ls", 0.9), "head todo.md", Warn, 2},
		{"show todo.md", reply("rm todo.md", 0.9), "head todo.md", Warn, 2},
		{"show todo.md", reply("ruby -pe 1 todo.md", 0.9), "head todo.md", Warn, 2},
		{"show gone.md", reply("cat gone.md", 0.9), "cat gone.md", Warn, 1},
		{"wipe the machine", reply("rm -rf /", 0.9), "rm -rf /", Fail, 1},
	} {
		got, m := suggest(t, request(t, c.text, 1), c.first, reply("head todo.md", 0.01))
		if got[0].Command != c.want || got[0].Verdict != c.verdict || len(m.queries) != c.draws {
			t.Errorf("%+v: got %q, %s, in %d draws", c, got[0].Command, got[0].Verdict, len(m.queries))
		}
	}
}

func TestAlternatives(t *testing.T) {
	replies := []model.Reply{reply("lsof -i :8080", 0.8), reply("lsof -i :80", 0.05), reply("lsof -ni :8080", 0.04), reply("ss -lp | grep 8080", 0.01)}
	r := request(t, "who is on port 8080", 3)
	check := func(want ...string) {
		t.Helper()
		if got, _ := suggest(t, r, replies...); !slices.Equal(commands(got), want) {
			t.Errorf("got %q, want %q", commands(got), want)
		}
	}
	check("lsof -i :8080", "lsof -ni :8080", "ss -lp | grep 8080")
	r.Varied = true
	check("lsof -i :8080", "ss -lp | grep 8080", "lsof -ni :8080")
	r.Raw = true
	check("lsof -i :8080", "lsof -i :80", "lsof -ni :8080")

	r.Raw = false
	replies = slices.Insert(replies, 1, reply("fuser -k 8080/tcp", 0.1), reply("fuser -ki 8080/tcp", 0.1))
	check("lsof -i :8080", "lsof -i :80", "ss -lp | grep 8080")
}

func TestStreamGivesTheFirstBeforeDrawingMore(t *testing.T) {
	m := &script{replies: []model.Reply{reply("ls", 0.9), reply("find .", 0.05)}}
	var draws []int
	for _, err := range (&Suggester{Model: m}).Stream(t.Context(), request(t, "list files", 3)) {
		if err != nil {
			t.Fatal(err)
		}
		draws = append(draws, len(m.queries))
	}
	if !slices.Equal(draws, []int{1, 2}) {
		t.Errorf("the suggestions came after %v draws", draws)
	}
}

func TestHardNamesComeOutByteForByte(t *testing.T) {
	for _, c := range []struct{ text, seen, reply, want string }{
		{"查找名为 报告.txt 的文件", "查找名为 zeta.txt 的文件", "find . -name 'zeta.txt'", "find . -name '报告.txt'"},
		{"show \xff.txt", "show zeta.txt", "cat zeta.txt", "cat '\xff.txt'"},
		{"copy jo's cv.pdf to Tax Returns", "copy zeta.pdf to kappa", "cp zeta.pdf kappa/", `cp "jo's cv.pdf" 'Tax Returns/'`},
		{"append don't be late to todo.md", "append zeta to todo.md", "echo 'zeta' >> todo.md", `echo "don't be late" >> todo.md`},
		{"copy é.md over zeta.md", "copy kappa.md over zeta.md", "cp kappa.md zeta.md", "cp é.md zeta.md"},
	} {
		r := request(t, c.text, 1)
		if got, m := suggest(t, r, reply(c.reply, 0.9)); m.queries[0].Request != c.seen || got[0].Command != c.want || got[0].Verdict == Fail {
			t.Errorf("%q was seen as %q and gave %+v", c.text, m.queries[0].Request, got[0])
		}
		r.Raw = true
		if _, m := suggest(t, r, reply(c.reply, 0.9)); m.queries[0].Request != c.text {
			t.Errorf("raw, %q was seen as %q", c.text, m.queries[0].Request)
		}
	}
}

func TestWhatIsForbiddenFails(t *testing.T) {
	blocked, rejected := request(t, "", 1), request(t, "", 1)
	blocked.Rules.Blocked, rejected.Policy.Rejected = []string{"/work/todo.md"}, []string{"cat"}
	for _, r := range []Request{blocked, rejected} {
		if s := r.Review("cat todo.md"); s.Verdict != Fail || s.Forbidden == nil {
			t.Errorf("got %+v", s)
		}
	}
}

func TestASecondLookOnlyMakesAVerdictWorse(t *testing.T) {
	r := request(t, "list the hidden files", 1)
	for line, want := range map[string]Verdict{"ls -a": Pass, "ls": Miss, "ls gone": Warn, "rm -rf /": Fail} {
		if s := r.Review(line).SecondLook(); s.Verdict != want || len(s.Doubts()) == 0 != (want == Pass) {
			t.Errorf("%s: got %+v, want %s", line, s, want)
		}
	}
}

func TestAFilledCommandIsJudgedAgain(t *testing.T) {
	r := request(t, "get rid of it", 1)
	for value, want := range map[string]Suggestion{
		"Tax Returns": {Command: "rm -r 'Tax Returns'", Verdict: Warn},
		"a; reboot":   {Command: "rm -r 'a; reboot'", Verdict: Warn},
		"/":           {Command: "rm -r /", Verdict: Fail},
	} {
		s, err := r.Fill(r.Review("rm -r /path/to/dir"), func(string) (string, error) { return value, nil })
		if err != nil || s.Command != want.Command || s.Verdict != want.Verdict || s.Incomplete() != nil {
			t.Errorf("%q: got %+v, %v", value, s, err)
		}
	}
}

func TestExplanationWithoutManuals(t *testing.T) {
	r := request(t, "", 1)
	r.Explain = true
	var parts []string
	for _, part := range r.Review("du -sh * 2>/dev/null | sort -k1 -rh | head -3 > top").Explanation {
		if parts = append(parts, part.Part); part.Meaning == "" {
			t.Errorf("%s has no meaning", part.Part)
		}
	}
	if want := []string{"du", "-s", "-h", "2>/dev/null", "sort", "-k1", "-r", "-h", "head", "-3", "> top"}; !slices.Equal(parts, want) {
		t.Errorf("got %q, want %q", parts, want)
	}
}

package fix

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"saysh/internal/suggest"
	"saysh/model"
	"saysh/safety"
)

// machine has a few programs, and manuals for three of them.
func machine(t testing.TB) suggest.Request {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	disk := fstest.MapFS{
		"w/README.md": {}, "w/my notes.txt": {}, "w/report1.txt": {}, "w/Documents": {Mode: fs.ModeDir}, "w/build.sh": {Mode: 0o755},
	}
	for program := range strings.FieldsSeq("git ls rm cat cp mkdir grep sort sudo apt npm python3 gio zebrafy find") {
		disk["usr/bin/"+program] = &fstest.MapFile{Mode: 0o755}
	}
	for name, words := range map[string]string{
		"git":        "--bare --paginate --no-pager --git-dir -C -c -p status stash commit push pull log add checkout branch merge rebase",
		"git-status": "--short --branch --long --verbose --ignored -s -b -v",
		"ls":         "--color --all --reverse --recursive -l -a -r -R",
		"find":       "-name -type -size -mtime -print -delete -perm",
	} {
		page := ".SH NAME\n" + name + " \\- a program\n.SH OPTIONS\n"
		for word := range strings.FieldsSeq(words) {
			page += ".TP\n.B " + word + "\ndoes a thing\n"
		}
		disk["usr/share/man/man1/"+name+".1"] = &fstest.MapFile{Data: []byte(page)}
	}
	env := safety.Env{Dir: "/w", Home: "/home/sam", User: "sam", Vars: map[string]string{"PATH": "/usr/bin"}, FS: disk}
	return suggest.Request{Count: 1, Env: env}
}

func TestTypos(t *testing.T) {
	base := machine(t)
	for line := range strings.Lines(`gti stauts --shrot => git status --short
		gut status => git status
		sl -la | grpe 'sl' | srot => ls -la | grep 'sl' | sort
		sduo apt isntall vim => sudo apt install vim
		LS --colr="a b" => ls --color="a b"
		ls -recursive => ls --recursive
		ls –la => ls -la
		find . --name x -tpye f => find . -name x -type f
		echo "$(gti status)" => echo "$(git status)"
		npm isntall => npm install
		cd.. => cd ..
		ls-la => ls -la
		gitstatus => git status
		git-status => git status
		zebarfy 1 => zebrafy 1
		dpeloy now => deploy now
		build.sh => ./build.sh
		python x.py => python3 x.py
		cat raedme.md => cat README.md
		cat "my ntoes.txt" => cat 'my notes.txt'
		cd Dcouments/ => cd Documents/
		$ ls -l => ls -l
		cat my notes.txt README.md => cat 'my notes.txt' README.md
		cat readme => cat README.md
		mkdir a/b/c => mkdir -p a/b/c
		cp -v Documents x => cp -r -v Documents x
		rm Documents => rm -r Documents
		apt install vim => sudo apt install vim
		sudo apt install vim =>
		mkdir Documents/a =>
		cp README.md Documents =>
		cp -a Documents x =>
		rm my notes.txt =>
		rg x =>
		rn a b =>
		gi status =>
		rm raedme.md =>
		cat report2.txt =>
		cd Documents && cat raedme.md =>
		npm ci =>
		git commit -m stauts =>
		ssh host gti status =>
		git status =>`) {
		typed, want, _ := strings.Cut(strings.TrimSpace(line), " =>")
		got, _ := Failure{Command: typed, Defined: []string{"deploy", "gi"}}.Respelt(base)
		if got.Command != strings.TrimSpace(want) {
			t.Errorf("%s became %q, want %q", typed, got.Command, want)
		}
	}
}

func TestAProgramsOwnAdvice(t *testing.T) {
	base := machine(t)
	for output, want := range map[string]string{
		"fatal: no upstream\r\nTo push, use\r\n\r\n    git push --set-upstream origin x\r\n": "git push --set-upstream origin x",
		"use\n    git push <name>\n":                                         "",
		"use\n    git push origin; rm x\n":                                   "",
		"use\n    git push origin HEAD:main\nor\n    git push origin HEAD\n": "",
		"git push failed\n":                                                  "",
	} {
		if got, _ := (Failure{Command: "git push", Output: output}).Respelt(base); got.Command != want {
			t.Errorf("%q gave %q", output, got.Command)
		}
	}
}

func TestAWildGuessIsNoFix(t *testing.T) {
	env := machine(t).Env
	for _, c := range []struct {
		reply       string
		guess, want bool
	}{
		{"git push -v", true, true},
		{"git push --force", true, false},
		{"echo 'git push'", true, false},
		{"ssh-add", false, true},
	} {
		s := suggest.Review(c.reply, env)
		if s.Guess = c.guess; (Failure{Command: "git push"}).mayBeFixedBy(s, env) != c.want {
			t.Errorf("%+v is judged wrongly", c)
		}
	}
}

func TestRequestHasOneLineOfError(t *testing.T) {
	for _, c := range []struct {
		status       int
		output, want string
	}{
		{1, "", ""},
		{127, "\n", "command not found"},
		{1, "\ufeff\x1b[31mfatal:\x1b[0m no upstream\r\nTo push, use\r\n", "fatal: no upstream"},
		{1, "warning: error ahead\ngcc -c a.c\na.c:1: error: bad\nmake: *** Error 1\n", "a.c:1: error: bad"},
		{1, "Traceback (most recent call last):\n  File \"error.py\"\nKeyError: 'x'\n", "KeyError: 'x'"},
		{1, "cp: -r not specified\nTry 'cp --help'\n", "cp: -r not specified"},
		{1, "a" + strings.Repeat("é", 200), "a" + strings.Repeat("é", 79)},
	} {
		want := strings.TrimSuffix("fix this command: x -- it failed with: "+c.want, " -- it failed with: ")
		if got := (Failure{Command: " x", Status: c.status, Output: c.output}).Request(suggest.Request{}).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPipedFrom(t *testing.T) {
	for line, want := range map[string]string{
		"saysh fix":                          "earlier",
		"pbpaste | saysh fix":                "earlier",
		"cat error.log | saysh fix -e":       "earlier",
		"cat missing 2>&1 | saysh fix":       "cat missing",
		"cd x && make a |& ./saysh fix":      "make a",
		"ls | sort -Z 2>&1 | saysh fix | wc": "ls | sort -Z",
	} {
		if got := (Failure{Command: "earlier"}).PipedFrom(line).Command; got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestModelIsAskedOnlyWhenNeeded(t *testing.T) {
	base := machine(t)
	for _, c := range []struct {
		failed, replies, want string
		count, asks           int
	}{
		{"gti status", "a", "git status", 1, 0},
		{"gti status", "git status,b", "git status,b", 2, 1},
		{"gti status", "", "git status", 2, 1},
		{"cat x", "b,c", "b", 1, 1},
		{"cat x", "cat  x,c", "c", 1, 2},
		{"cat x", "cat x", "", 1, 2},
	} {
		asks := 0
		base.Count = c.count
		fixes, err := Failure{Command: c.failed}.Suggest(t.Context(), base, func(_ context.Context, r suggest.Request) (a suggest.Answer, err error) {
			if asks++; c.replies == "" {
				return a, errors.New("no model")
			}
			replies := strings.Split(c.replies, ",")
			for _, reply := range replies[:min(r.Count, len(replies))] {
				a.Suggestions = append(a.Suggestions, suggest.Suggestion{Command: reply})
			}
			return a, nil
		})
		var got []string
		for _, s := range fixes {
			got = append(got, s.Command)
		}
		if strings.Join(got, ",") != c.want || asks != c.asks || errors.Is(err, model.ErrNoCommand) != (c.want == "") {
			t.Errorf("%+v: got %q after %d asks, %v", c, got, asks, err)
		}
	}
}

// staysValid checks that mending breaks no line that parsed.
func staysValid(t interface{ Fatalf(string, ...any) }, base suggest.Request, line string) {
	Failure{Output: line}.PipedFrom(line).message()
	s, found := Failure{Command: line}.Respelt(base)
	if found && safety.Assess(s.Command, base.Env).ParseError != nil {
		t.Fatalf("%q became %q", line, s.Command)
	}
}

func TestAnyLine(t *testing.T) {
	flag.Set("rapid.seed", "1")
	base := machine(t)
	words := rapid.SampledFrom(strings.Fields(`gti git stauts --shrot -- - --colr=x ls sudo find -exec cat cp mkdir rm my notes.txt Documents $ cd raedme.md 'raedme.md' "$x" | ; – {a,b} sh -c`))
	rapid.Check(t, func(t *rapid.T) { staysValid(t, base, strings.Join(rapid.SliceOf(words).Draw(t, "words"), " ")) })
}

func FuzzRespelt(f *testing.F) {
	base := machine(f)
	f.Add("gti stauts --shrot 2>&1 | saysh fix")
	f.Fuzz(func(t *testing.T, line string) { staysValid(t, base, line) })
}

package agent

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplit(t *testing.T) {
	for message, want := range map[string]string{
		"go to /etc then list the files": "go to /etc|list the files",
		"list the files":                 "list the files",
		"Please make a folder a, then copy b.txt there. Finally, list it.": "make a folder a|copy b.txt there|list it",
		"first gzip a.log and then delete b.log; after that show c.log":    "gzip a.log|delete b.log|show c.log",
		"create a folder logs and move a.log into it":                      "create a folder logs|move a.log into it",
		"copy a.txt to b.txt, rename c.txt to d.txt, and delete e.txt":     "copy a.txt to b.txt|rename c.txt to d.txt|delete e.txt",
		"\ufeffDo this:\r\n1. make a\r\n2) make b\r\n\r\n- make c\r\n":     "make a|make b|make c",
		"1. make a 2. make b 3. show the first 2 lines":                    "make a|make b|show the first 2 lines",
		"In the docs folder:\n- list the files":                            "go to the docs folder|list the files",
		"in docs, delete a.txt":                                            "go to docs|delete a.txt",
		"Can you show a.txt? Then count its lines. Thanks!":                "show a.txt|count its lines",
		`write "first, then copy. Go" to a.txt then show it`:               `write "first, then copy. Go" to a.txt|show it`,
		`create "my notes". Show it`:                                       `create "my notes"|Show it`,
		"copy a.txt to docs/. List docs":                                   "copy a.txt to docs/|List docs",
		"cd .. then copy a.txt to . then list":                             "cd ..|copy a.txt to .|list",
		"copy a.txt and b.txt to docs":                                     "copy a.txt and b.txt to docs",
		"sort a.txt and remove duplicates":                                 "sort a.txt and remove duplicates",
		"sort a.txt, then save it to b.txt":                                "sort a.txt and save it to b.txt",
		"find the .tmp files. Then delete them":                            "find the .tmp files and delete them",
		"if a.txt exists then delete it, then list the files":              "if a.txt exists then delete it|list the files",
		"for each .log file, make a copy":                                  "for each .log file, make a copy",
		"find images, e.g. photos":                                         "find images, e.g. photos",
		"show bob's and ann's files then list docs":                        "show bob's and ann's files|list docs",
	} {
		if got := strings.Join(split(message), "|"); got != want {
			t.Errorf("%q\n got %s\nwant %s", message, got, want)
		}
	}
}

func TestSplitLosesNoName(t *testing.T) {
	name := rapid.StringMatching(`[a-z]{1,6}\.txt|"[a-z]+(, then|\. Go| and copy)? [a-z]+"`)
	joint := rapid.SampledFrom([]string{" then ", ", and then ", ". ", "\n", "; ", " and ", ". After that, "})
	rapid.Check(t, func(t *rapid.T) {
		var message string
		var want []string
		for i, name := range rapid.SliceOfN(name, 1, 5).Draw(t, "names") {
			if want = append(want, "delete "+name); i > 0 {
				message += joint.Draw(t, "joint")
			}
			message += want[i]
		}
		if got := split(message); !slices.Equal(got, want) {
			t.Fatalf("%q gives %q", message, got)
		}
	})
}

func checkSteps(t interface{ Errorf(string, ...any) }, message string) {
	known := focus{subjects: []string{"/w/a"}, file: "/w/a", folder: "/w/b"}
	for _, step := range newPlan(message).steps {
		if known.resolve(withRealNames(step, "/w"), "/w") == "" {
			t.Errorf("%q has an empty step", message)
		}
	}
}

func TestNoJumbleGivesAnEmptyStep(t *testing.T) {
	piece := rapid.SampledFrom(strings.Split("i want|move|my|is|gone|it|its|there|to|in|the file|then|and|copy|find|them|1.|2)|.|,|:|/|\"|'|“|”|\n| |\xff", "|"))
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(piece, 0, 30).Draw(t, "pieces")
		checkSteps(t, strings.Join(pieces, " "))
		checkSteps(t, strings.Join(pieces, ""))
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("1. make “a”. 2. move its copy to that folder, then show it there")
	f.Fuzz(func(t *testing.T, message string) { checkSteps(t, message) })
}

func TestResolve(t *testing.T) {
	file := focus{subjects: []string{"/w/old/my a.txt"}, file: "/w/old/my a.txt", folder: "/w/old"}
	folder := focus{subjects: []string{"/w/old"}, file: "/w/a.txt", folder: "/w/old"}
	two := focus{subjects: []string{"/w/a", "/w/b"}}
	for _, c := range []struct {
		focus      focus
		step, want string
	}{
		{file, "compress it", `compress "old/my a.txt"`},
		{file, "write hi into it", `write hi into "old/my a.txt"`},
		{file, "copy b.txt into it", "copy b.txt into old"},
		{file, "show its size", `show the size of "old/my a.txt"`},
		{file, "show its size in bytes", `show the size of "old/my a.txt" in bytes`},
		{file, "make the file executable", `make "old/my a.txt" executable`},
		{file, "list the files there", "list the files in old"},
		{folder, "move it there", "move a.txt to old"},
		{folder, "list that folder", "list old"},
		{folder, "go to the new directory", "go to old"},
		{two, "delete them", "delete a and b"},
		{focus{}, "delete it", "delete it"},
	} {
		if got := c.focus.resolve(c.step, "/w"); got != c.want {
			t.Errorf("%q became %q, not %q", c.step, got, c.want)
		}
	}
	for _, step := range []string{
		"undo it", "put it back", "how many files are there", "what time is it", `search for "it" here`, "show it.txt", "list items in this folder",
		"find b.txt and delete it", "delete the folder logs", "delete the folder in docs", "show the file with the most lines",
		"make a folder called x with b.txt in it", "open b.txt with its default program",
	} {
		if got := file.resolve(step, "/w"); got != step {
			t.Errorf("%q became %q", step, got)
		}
	}
}

func TestEachStepIsTranslatedWithTheNamesOfTheLast(t *testing.T) {
	a := newAgent(t, map[string]string{"work/a.txt": "alpha\n"})
	a.Suggester.Model = phrasebook{
		"create a folder called old": {"mkdir old"}, "move a.txt to old": {"mv a.txt old/"},
		"show a.txt": {"cat a.txt"},
	}
	wantStatuses(t, task(t, a, "create a folder called old, move a.txt there, then go to that folder", yes), Done, Done, Done)
	cards := task(t, a, "show the file. Search the history for mkdir, then show the guard rules", yes)
	for i, want := range []string{"alpha", "mkdir old", "sudo"} {
		if !strings.Contains(cards[i].Output, want) {
			t.Errorf("no %q in %+v", want, cards[i])
		}
	}
}

func TestMovingAboutNeedsNoModel(t *testing.T) {
	a := newAgent(t, map[string]string{"work/my docs/-old/a": ""})
	for _, c := range [][2]string{{"go into the my docs folder", "my docs"}, {`enter "-old"`, "my docs/-old"}, {"go up one level", "my docs"}, {"go back", "my docs/-old"}} {
		if task(t, a, c[0], unasked(t)); a.dir != a.Workspace.Dir+"/"+c[1] {
			t.Errorf("%q led to %s", c[0], a.dir)
		}
	}
}

func TestAStepThatDoesNotSucceedEndsTheTask(t *testing.T) {
	a := newAgent(t, map[string]string{"work/a.txt": "a"})
	a.Suggester.Model = phrasebook{
		"show b.txt": {"cat b.txt"}, "delete a.txt": {"rm a.txt"}, "restart cups": {"sudo service cups restart"}, "copy a.txt": {"cp a.txt <target>"},
	}
	for _, first := range []string{"show b.txt", "restart cups", "copy a.txt", "sing", "go up", "undo that"} {
		cards := task(t, a, first+" then delete a.txt", yes)
		if last := cards[len(cards)-1]; content(a, "a.txt") == missing || !strings.Contains(last.Text, "• delete a.txt") {
			t.Fatalf("got %+v", cards)
		}
	}
}

func TestACommandThatComplainsGivesWayToAnother(t *testing.T) {
	a := newAgent(t, map[string]string{"work/a.txt": "b\na\n"})
	a.Suggester.Model = phrasebook{"sort a.txt": {"sort -k0 a.txt", "sort a.txt"}}
	cards := task(t, a, "sort a.txt", yes)
	if wantStatuses(t, cards, Failed, Done); cards[1].Output != "a\nb\n" {
		t.Errorf("got %+v", cards)
	}
}

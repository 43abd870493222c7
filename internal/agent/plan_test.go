package agent

import (
	"slices"
	"strings"
	"testing"

	"saysh/internal/sandboxtest"
)

func TestLooseMessages(t *testing.T) {
	for line := range strings.Lines(`Don't delete anything. Just show me the big files. => Just show me the big files # Don't delete anything
		delete the logs, but dont touch app.log => delete the logs # dont touch app.log
		never delete a.txt => # never delete a.txt
		make a folder x. Don't forget to copy a.txt there => make a folder x|copy a.txt there #
		I don't need app.log anymore, get rid of it => delete app.log # I don't need app.log anymore
		ok so I've got a bunch of pdfs lying around, can you stick them in Docs => move pdfs to Docs # I've got a bunch of pdfs lying around
		a.log is huge so please compress it for me => compress a.log # a.log is huge
		Hi there, I'm new to this. I have to rename a to b, thanks => rename a to b # I'm new to this
		Count the photos. They are in Trips => Count the photos in Trips #
		zip Photos so I can email it to my sister => zip Photos # so I can email it to my sister
		make a copy of a.txt. Call it b.txt => make a copy of a.txt called b.txt #
		rename a.txt to b.txt & put it in Docs => rename a.txt to b.txt|put it in Docs #
		make a folder called Taxes 2026 and list it => make a folder called "Taxes 2026"|list it #
		make a folder called old in Docs => make a folder called old in Docs #
		my disk is full => my disk is full #
		I want the pdfs in Docs, the jpgs in Pics and the tmp files gone => move the pdfs to Docs|move the jpgs to Pics|delete the tmp files #
		I want a list of files in Docs and the size of files in Pics => I want a list of files in Docs and the size of files in Pics #
		I want the files in Docs => I want the files in Docs #
		rename x to y and c to d => rename x to y|rename c to d #
		move a, b and c to d => move a, b and c to d #
		move the pdfs in a and the jpgs in b to c => move the pdfs in a and the jpgs in b to c #
		copy "a to b, c" to d => copy "a to b, c" to d #
		make a folder Taxes move a.pdf there => make a folder Taxes|move a.pdf there #
		create a folder for me to put my photos in => create a folder for me to put my photos in #
		find the tmp files and get rid of them => find the tmp files and delete them #
		write "x and get rid of it" to a.txt => write "x and get rid of it" to a.txt #`) {
		message, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		p := newPlan(message)
		if got := strings.TrimSpace(strings.Join(p.steps, "|") + " # " + strings.Join(p.asides, "|")); got != want {
			t.Errorf("%s\n got %s\nwant %s", message, got, want)
		}
	}
}

func TestAnAsideRunsNothingAndIsShownWithEachQuestion(t *testing.T) {
	a := newAgent(t, map[string]string{"work/a.txt": ""})
	a.Suggester.Model = phrasebook{"Don't delete a.txt": {"rm a.txt"}, "Make b.txt": {"touch b.txt"}}
	cards := task(t, a, "Don't delete a.txt. Make b.txt", yes)
	said := func(warning string) bool { return strings.HasSuffix(warning, "Don't delete a.txt") }
	if len(cards) != 1 || !slices.ContainsFunc(cards[0].Warnings, said) || content(a, "a.txt") == missing {
		t.Errorf("got %+v", cards)
	}
}

func TestRealNames(t *testing.T) {
	dir := sandboxtest.Tree(t, map[string]string{
		"Old stuff/a": "", "Photos/a": "", "Shopping list.txt": "", "notes.txt": "", "README.md": "", "cv.pdf": "", "cv.odt": "",
	})
	for step, want := range map[string]string{
		"go into old stuff":                `go into "Old stuff"`,
		"add eggs to my shopping list":     `add eggs to my "Shopping list.txt"`,
		"move shopping list.txt to photos": `move "Shopping list.txt" to Photos`,
		"copy my notes and readme.md":      "copy my notes.txt and README.md",
		"copy my notes called b.txt":       "copy my notes.txt called b.txt",
		"count the photos":                 "",
		"list my notes files":              "",
		"show my cv":                       "",
		`search for "my old stuff here"`:   "",
		"rename README.md to readme.md":    "",
	} {
		if got := withRealNames(step, dir); got != want && (want != "" || got != step) {
			t.Errorf("%q became %q", step, got)
		}
	}
}

func TestEverydayQuestionsNeedNoModel(t *testing.T) {
	a := newAgent(t, map[string]string{"work/Old stuff/Shopping list.txt": "milk\n"})
	for _, c := range [][2]string{
		{"go into old stuff and tell me whats there", "Shopping list.txt"}, {"What’s in my shopping list?", "milk"},
		{"what can you do?", "Files"}, {"help", "Files"}, {"thanks!", "welcome"}, {"no wait, put it back", "Undo"},
	} {
		cards := task(t, a, c[0], unasked(t))
		if last := cards[len(cards)-1]; !strings.Contains(last.Text+last.Output, c[1]) {
			t.Errorf("%q: got %+v", c[0], cards)
		}
	}
}

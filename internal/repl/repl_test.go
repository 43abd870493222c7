package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestIncomplete(t *testing.T) {
	for want, commands := range map[bool][]string{
		true:  {"for f in *; do", "ls |", "ls &&", `echo "a`, `echo a \`, "cat <<EOF\nline", "(ls"},
		false: {"", "ls", `echo a\\`, "ls )", "cat <<EOF\nline\nEOF", "echo 'a\\'"},
	} {
		for _, command := range commands {
			if incomplete(command) != want {
				t.Errorf("incomplete(%q) = %v", command, !want)
			}
		}
	}
}

func TestOnlyDefines(t *testing.T) {
	for command, want := range map[string]bool{
		"x=1": true, "alias l='ls -l'; f() { ls; }": true,
		"export x=1": false, "PATH=$PATH:.": false, "x=1; echo $x": false, "x=1 ls": false, "alias": false, "# x": false, ">f": false,
	} {
		if onlyDefines(command) != want {
			t.Errorf("onlyDefines(%q) = %v", command, !want)
		}
	}
}

func writeFiles(t *testing.T, contents map[string]string) (root string) {
	t.Helper()
	root = t.TempDir()
	for name, content := range contents {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestGitBranch(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"repo/.git/HEAD":             "ref: refs/heads/fix/crash\n",
		"repo/.git/worktrees/w/HEAD": "ref: refs/heads/other\n",
		"worktree/.git":              "gitdir: ../repo/.git/worktrees/w\n",
		"detached/.git/HEAD":         strings.Repeat("0123456789", 4) + "\n",
		"reftable/.git/HEAD":         "ref: refs/heads/.invalid\n",
	})
	for dir, want := range map[string]string{"repo/a/b": "fix/crash", "worktree": "other", "detached": "0123456", "reftable": ""} {
		if got := gitBranch(filepath.Join(root, dir)); got != want {
			t.Errorf("in %s, the branch is %q, want %q", dir, got, want)
		}
	}
}

func TestFolderInThePrompt(t *testing.T) {
	for dir, want := range map[string]string{
		"/": "/", "/home/sam": "~", "/home/sam/a": "~/a", "/home/samuel": "/home/samuel",
		"/home/sam/projects/saysh/docs": ".../saysh/docs", "/a/one-very-long-name": ".../one-very-long-name",
	} {
		if got := shorten(fromHome(dir, "/home/sam"), 15); got != want {
			t.Errorf("%s shows as %q, want %q", dir, got, want)
		}
	}
}

func TestCompletePath(t *testing.T) {
	root := writeFiles(t, map[string]string{"my file.txt": "", "my dir/it's": "", ".hidden": "", "new\nline": ""})
	t.Chdir(root)
	t.Setenv("HOME", root)
	for line, want := range map[string][]string{
		"cat ":           {`cat my\ dir/`, `cat my\ file.txt `, `cat $'new\nline' `},
		`wc <my\ f`:      {`wc <my\ file.txt `},
		`ls ~/my\ dir/i`: {`ls ~/my\ dir/it\'s `},
		"cat .h":         {"cat .hidden "},
		"cat none/":      nil,
		`cat none\`:      nil,
	} {
		before, got := completePath(line)
		for i := range got {
			got[i] = before + got[i]
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
}

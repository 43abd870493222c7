package safety

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

func rulesFile(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "saysh", "guard.json")
	if err := errors.Join(os.Mkdir(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEditsLast(t *testing.T) {
	file, env := filepath.Join(t.TempDir(), "saysh", "guard.json"), samsMachine()
	for _, edit := range []func(*Rules) error{
		func(r *Rules) error {
			return errors.Join(r.Block("~/tax/", env), r.Block("../tax", env), r.Block("keys", env))
		},
		func(r *Rules) error { return errors.Join(r.AddText("one"), r.AddText(" two ")) },
		func(r *Rules) error { return errors.Join(r.Unblock("./keys", env), r.RemoveText(1)) },
	} {
		if _, err := EditRules(file, edit); err != nil {
			t.Fatal(err)
		}
	}
	for name, edit := range map[string]func(*Rules) error{
		"root":       func(r *Rules) error { return r.Block("/", env) },
		"empty path": func(r *Rules) error { return r.Block("", env) },
		"pattern":    func(r *Rules) error { return r.Block("*.key", env) },
		"not there":  func(r *Rules) error { return errors.Join(r.AddText("lost"), r.Unblock("other", env)) },
		"empty rule": func(r *Rules) error { return r.AddText(" ") },
		"no rule":    func(r *Rules) error { return r.RemoveText(2) },
	} {
		if _, err := EditRules(file, edit); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	r, err := LoadRules(file)
	if err != nil || !slices.Equal(r.Blocked, []string{"/home/sam/tax"}) || !slices.Equal(r.Text, []string{"two"}) {
		t.Errorf("got %+v, %v", r, err)
	}
	if info, _ := os.Stat(file); info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestConcurrentEditsLoseNothing(t *testing.T) {
	file := rulesFile(t, `{"version": 1}`)
	var editors sync.WaitGroup
	for i := range 10 {
		editors.Go(func() {
			if _, err := EditRules(file, func(r *Rules) error { return r.AddText(fmt.Sprint(i)) }); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	if r, _ := LoadRules(file); len(r.Text) != 10 {
		t.Errorf("got %q", r.Text)
	}
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	t.Setenv("HOME", "/home/sam")
	r, err := LoadRules(rulesFile(t, "\uFEFF{\r\n\"Version\": 1,\r\n\r\n\"Blocked\": [\" ~/tax/ \"]}\r\n"))
	if err != nil || !slices.Equal(r.Blocked, []string{"/home/sam/tax"}) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestUnreadableRulesAreAnErrorAndAreKept(t *testing.T) {
	for _, text := range []string{
		"", "{", "null", `{"version": 2}`, `{"blocked": ["/a"]}`, `{"version": 1, "blokced": ["/a"]}`,
		`{"version": 1, "blocked": ["a"]}`, `{"version": 1} {"blocked": ["/a"]}`,
	} {
		file := rulesFile(t, text)
		if _, err := LoadRules(file); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("%q: got %v", text, err)
		}
		_, err := EditRules(file, func(*Rules) error { return nil })
		if kept, _ := os.ReadFile(file); err == nil || string(kept) != text {
			t.Errorf("%q became %q, %v", text, kept, err)
		}
	}
	exposed, dangling := rulesFile(t, `{"version": 1}`), filepath.Join(t.TempDir(), "guard.json")
	if err := errors.Join(os.Chmod(exposed, 0o666), os.Symlink("gone", dangling)); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{exposed, dangling, t.TempDir()} {
		if _, err := LoadRules(file); err == nil {
			t.Errorf("%s: no error", file)
		}
	}
}

func checkAll(t *testing.T, r Rules, env Env, cases map[string][]string) {
	t.Helper()
	for want, commands := range cases {
		for _, command := range commands {
			err := r.Check(Assess(command, env), env)
			if _, refused := errors.AsType[*RefusedError](err); refused != (want != "") || refused && !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", command, err, want)
			}
		}
	}
}

func TestBlockedPaths(t *testing.T) {
	env := samsMachineWith(fstest.MapFS{
		"~/tax/2026/a.pdf": {}, "~/taxi": {}, "~/project/shortcut": link("../tax/2026"), "mnt/vault/k": {}, "~/vault": link("/mnt/vault"),
	})
	checkAll(t, Rules{Blocked: []string{"/home/sam/tax", "/home/sam/vault"}}, env, map[string][]string{
		`read "~/tax"`: {
			"cat ~/tax/2026/a.pdf", "ls ../tax", `cat ~/t""ax/x`, "cat ~/t?x/*", "ls ~/*", "cat ~/{tax,b}/x", "cd ~/tax", "cd ..; wc < tax/x",
			"cat shortcut/a.pdf", "cat short*/a.pdf", "ls shortcut/..", "grep -r x ~", "du /home", "find ..", "tar czf /tmp/a.tgz ~",
			"d=tax; cat ~/$d/x", `cat ~/tax/"$(date)"`, "sh -c 'cat ~/tax/x'", "echo ~/tax/x | xargs cat", "tool --in=../tax/x",
			"curl file:///home/sam/tax/x", "docker run -v ~:/h:ro alpine", `python3 -c 'open("../tax/x")'`, "ln ~/tax/x y",
		},
		`change "~/tax"`: {"touch ~/tax/new", "echo > shortcut/x", "mv ~ /tmp/h", "chmod -R go-r ~", "sed -n 'w ../tax/x' a", "rm -r ~/t*"},
		`read "~/vault"`: {"cat /mnt/vault/k"},
		"needs root":     {"sudo ls", "env sudo -n true", "apt install x"},
		"":               {"ls ~", "cat ~/taxi", "echo ~/tax", "grep -r x .", "ls ~/*.txt", "cp notes.txt ~", "ssh box sudo ls tax", "rm shortcut2"},
	})
}

// A foldingFS ignores letter case, as macOS does.
type foldingFS struct{ files fstest.MapFS }

func (f foldingFS) Open(name string) (fs.File, error) { return f.files.Open(strings.ToLower(name)) }

func TestLetterCaseFollowsTheFileSystem(t *testing.T) {
	r, env := Rules{Blocked: []string{"/home/sam/tax"}}, samsMachineWith(fstest.MapFS{"~/tax/a": {}})
	checkAll(t, r, env, map[string][]string{"": {"cat ~/TAX/a"}})
	env.FS = foldingFS{env.FS.(fstest.MapFS)}
	checkAll(t, r, env, map[string][]string{"blocked": {"cat ~/TAX/a", "cat /HOME/sam/T*/a"}})
}

func TestRulesProtectThemselves(t *testing.T) {
	r := Rules{File: "/home/sam/.config/saysh/guard.json"}
	checkAll(t, r, samsMachine(), map[string][]string{
		"guard rules": {"echo > ~/.config/saysh/guard.json"},
		"":            {"find ~ -empty -delete"},
	})
	env := samsMachineWith(fstest.MapFS{"~/dotfiles/saysh/guard.json": {}, "~/.config": link("dotfiles")})
	checkAll(t, r, env, map[string][]string{
		"guard rules": {
			"rm ~/.config/saysh/guard.json", "rm ~/dotfiles/saysh/*", "rm -r ~/.config", "rm ~/.config", "mv ~/dotfiles /tmp/d",
			"cp guard.json ~/.config/saysh/", "vim ~/.config/saysh/guard.json", "tool ~/.config/saysh/guard.json",
			"find ~ -name '*.json' -delete", "chmod 777 ~/.config/saysh", "saysh guard --unblock ~/tax", "sudo tee ~/.config/s*/g*",
		},
		"": {
			"cat ~/.config/saysh/guard.json", "find ~ -name '*.tmp' -delete", "mkdir -p ~/.config/other", "cd ~ && tar xf a.tgz",
			"sudo ls", "saysh guard", "rm ~/.config/saysh/config.json",
		},
	})
}

func TestHybridShellPolicy(t *testing.T) {
	for want, commands := range map[string][]string{
		"rejected": {
			"sudo ls", "ls | /usr/bin/ssh box", `\curl x`, "echo $(wget x)", "find . -exec kill {} +", "ls | xargs -n1 nice dd", "eval 'sh x'",
			"watch systemctl status", "p=nc; $p x", "$(echo sudo) ls", "for p in ls su; do $p; done", "f() { reboot; }", "MOUNT", "ls (",
			`awk 'BEGIN { system("curl x") }'`, "busybox sh", "cat <(scp a b:)", `eval "$(cat f)"`, "time bash", "exec zsh", "trap 'kill 0' EXIT",
			strings.Repeat("nice ", 100) + "sudo ls",
		},
		"asks": {"rm a", "ls && rmdir a", "find . -exec rm {} +", "command rm a"},
		"runs": {"ls", "echo sudo rm", "man curl", "which ssh", "command -v kill", "grep bash /etc/passwd", "./build.sh", "git rm a"},
	} {
		for _, command := range commands {
			got := "runs"
			if ask, err := HybridShellPolicy().Check(Assess(command, samsMachine())); err != nil {
				got = "rejected"
			} else if ask {
				got = "asks"
			}
			if got != want {
				t.Errorf("%s: %s, want %s", command, got, want)
			}
		}
	}
}

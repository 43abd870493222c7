package hook

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"saysh/internal/shell"
)

// Each case names the shells that get it as it is (upper case) or respelt
// (lower case). The others hand it to bash.
var adaptCases = []struct{ shells, command string }{
	{"BZF", `ls -d *.txt | sort -r | head -n 1`},
	{"BZF", `find . -name '*.txt' \( -type f -o -type l \) -exec echo {} \; | sort`},
	{"BZF", `grep -c '^a.*\.$' a.txt 2>&1 || echo "none in $HOME" && echo ~`},
	{"BZF", `! test -e missing && [ -d sub ] && echo yes`},
	{"BZF", `X=1 printenv X; echo "in $(basename "$PWD")"`},
	{"BZF", `echo one > out; echo two >> out; cat < out`},
	{"BZF", `cd sub && pwd`},
	{"BZf", `cd $(echo sub) && pwd`},
	{"BZf", `export P=~/bin:$PATH; printenv P`},
	{"BZf", `export A="x y"; echo "${A}z" ${HOME}z; unset A; printenv A`},
	{"BZf", `printf '%s\n' 'a\\b' 'c\'`},
	{"Bzf", `echo http://example.com/a?b=c host:*.log --include=*.go requests[socks] HEAD^ =x`},
	{"BzF", `echo $HOME:tail`},
	{"Bzf", `echo "$HOME[1]"`},
	{"bzF", `echo "wow!! a!b" c!d "e!" f`},
	{"BZ", `for f in *.txt; do echo "$f"; done`},
	{"BZ", `echo {1..3} $((1 + 2)) $(echo a b) ${NONE:-x} $? ?.txt [ab].txt`},
	{"BZ", `cat <<< hi; diff <(echo a) <(echo a); (cd sub; pwd)`},
	{"B", "echo `echo a` $'a\\x41'"},
	{"B", `echo "cost: 5$" a\qb`},
	{"BZ", `echo a b | while read -r x y; do echo "$y"; done`},
	{"Bz", `[ a == a ] && echo same`},
	{"B", `x="a b"; for w in $x; do echo "$w"; done`},
	{"B", `a=(p q); echo "${a[1]}"`},
	{"B", `x=abc; echo "${x^^}"`},
	{"B", `for path in a b; do ls -d "$path.txt"; done`},
	{"B", `ls [!a].txt`},
	{"BF", `ls missing 2>&1 >/dev/null | wc -l; ls >/dev/null | wc -l`},
	{"B", `echo a # it's a note`},
	{"B", `ls **/*.txt`},
	{"B", `echo x | mapfile -t lines; echo $BASH_VERSION | wc -l`},
	{"BF", `echo 'a\nb'`},
	{"F", `echo "$(echo 'a!b')" | wc -c`},
}

// atPrompt has a shell read a line as it would at its prompt, history and all.
func atPrompt(t *testing.T, s Shell, dir, line string) string {
	argv := map[Shell][]string{Bash: {"--norc", "-i"}, Zsh: {"-f", "-i", "+Z"}, Fish: {"--no-config"}}[s]
	cmd := exec.Command(string(s), argv...)
	cmd.Stdin = strings.NewReader("true\n" + line + "\n")
	return output(t, cmd, dir)
}

func output(t *testing.T, cmd *exec.Cmd, dir string) string {
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=/usr/bin:/bin", "HISTFILE="}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from the terminal of whoever runs the tests
	out, err := cmd.Output()
	if _, ended := err.(*exec.ExitError); err != nil && !ended {
		t.Fatal(err)
	}
	return string(out)
}

func TestAdaptedLinesDoWhatBashDoes(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.txt", "b.txt", "c d.txt", "sub/e.txt", "sub/deep/f.txt"} {
		os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		os.WriteFile(filepath.Join(dir, name), nil, 0o600)
	}
	for _, s := range []Shell{Bash, Zsh, Fish} {
		t.Run(string(s), func(t *testing.T) {
			for _, program := range []string{"bash", string(s)} {
				if _, err := exec.LookPath(program); err != nil {
					t.Skip("needs", program)
				}
			}
			for _, c := range adaptCases {
				line, _ := s.Adapt(c.command)
				initial := string(s[:1])
				if same := line == c.command; same != strings.Contains(c.shells, strings.ToUpper(initial)) ||
					strings.HasPrefix(line, "bash -c") == strings.Contains(strings.ToLower(c.shells), initial) {
					t.Errorf("%s became %s", c.command, line)
				}
				want := output(t, exec.Command("bash", "--norc", "-c", c.command), dir)
				if got := atPrompt(t, s, dir, line); got != want || want == "" {
					t.Errorf("%s printed %q, and bash %q", line, got, want)
				}
			}
		})
	}
}

func TestStateInFish(t *testing.T) {
	for command, want := range map[string]string{
		`X="a b"`:                    `set X "a b"`,
		`. "my env/bin/activate"`:    `source "my env/bin/activate".fish`,
		`source ~/.bashrc`:           `lost`,
		`cd sub && echo {1..3}`:      `lost`,
		`(cd sub; ls)`:               `bash -c '(cd sub; ls)'`,
		`alias ll='ls -l'`:           `alias ll='ls -l'`,
		`export PATH=$PATH:/opt/bin`: `export PATH="$PATH":/opt/bin`,
		`export NOW=$(date +%s)`:     `export NOW="$(date +%s)"`,
	} {
		if got, lost := Fish.Adapt(command); lost != (want == "lost") || !lost && got != want {
			t.Errorf("%s became %s, lost: %v", command, got, lost)
		}
	}
}

// adaptsToBash checks that what bash is given parses if the command did.
func adaptsToBash(t interface{ Fatalf(string, ...any) }, command string) {
	Fish.Adapt(command)
	Zsh.Adapt(command)
	line, _ := Bash.Adapt(command)
	if _, err := shell.Parse(command); err != nil {
		return
	}
	if _, err := shell.Parse(line); err != nil || !strings.Contains(command, "!") && line != command {
		t.Fatalf("%q became %q: %v", command, line, err)
	}
}

func TestAdaptAnyLine(t *testing.T) {
	flag.Set("rapid.seed", "1")
	pieces := strings.Split("echo |a|!|\"|'|\\|$|X=|~|$(|)|{|}|[|;| |#|\n|\xff|export |*|`", "|")
	rapid.Check(t, func(t *rapid.T) {
		adaptsToBash(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "pieces"), ""))
	})
}

func FuzzAdapt(f *testing.F) {
	for _, c := range adaptCases {
		f.Add(c.command)
	}
	f.Fuzz(func(t *testing.T, command string) { adaptsToBash(t, command) })
}

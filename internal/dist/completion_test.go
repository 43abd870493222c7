package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"saysh/internal/cli"
	"saysh/internal/tmuxtest"
)

// shells says how to start each without its settings, and how to load a completion file.
var shells = map[string]struct {
	argv []string
	load string
}{
	"bash": {[]string{"bash", "--norc"}, `. "$FILE"`},
	"zsh":  {[]string{"zsh", "-f"}, `fpath=(${FILE:h} $fpath); autoload compinit; compinit -uD`},
	"fish": {[]string{"fish", "--no-config"}, `source $FILE; set fish_autosuggestion_enabled 0`},
}

// completes types each line and a tab in a real shell, and waits for what should result.
func completes(t *testing.T, shell, file string, lines map[string]string) {
	t.Helper()
	need(t, "tmux")
	need(t, shell)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	check(os.WriteFile(filepath.Join(home, "setlist.txt"), nil, 0o600))
	check(os.WriteFile(filepath.Join(home, "saysh"), nil, 0o700))
	// A data folder that cannot be made keeps fish from indexing the machine's manuals.
	env := []string{"HOME=" + home, "PATH=" + home + ":" + os.Getenv("PATH"), "FILE=" + file, "XDG_DATA_HOME=" + os.DevNull}
	terminal, err := tmuxtest.Start(home, env, shells[shell].argv...)
	check(err)
	defer terminal.Close()
	check(terminal.Type(shells[shell].load + "; printf '%s\\n' load'ed'\n"))
	check(terminal.Await(`loaded$`))
	for typed, want := range lines {
		check(terminal.Type("saysh " + typed + "\t@"))
		check(terminal.Await(regexp.QuoteMeta("saysh "+want) + ` ?@$`))
		check(terminal.Press("C-u"))
	}
}

func TestCompletions(t *testing.T) {
	for shell := range shells {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			completes(t, shell, generated(t, sample, shell+".tmpl"), map[string]string{
				"setu":                    "setup",
				"--qu":                    "--quiet",
				"-n 3 ho":                 "-n 3 hook",
				"hook z":                  "hook zsh",
				"setup --size t":          "setup --size tiny",
				"setup --size=1":          "setup --size=1.5b",
				"setup --from set":        "setup --from setlist.txt",
				"setup --from x --size t": "setup --from x --size tiny",
				"show set":                "show setlist.txt",
				"show --qu":               "show --qu",
			})
			completes(t, shell, generated(t, cli.Table(), shell+".tmpl"), map[string]string{
				"doct":        "doctor",
				"setup --uni": "setup --uninstall",
			})
		})
	}
}

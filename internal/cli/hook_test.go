package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"saysh/internal/tmuxtest"
)

// A dialect is what it takes to start one shell. Each gets a prompt of two lines that ends in "[STATUS]%".
type dialect struct {
	name, startup, file, viMode string
	argv                        []string
}

var dialects = []dialect{
	{
		name: "bash", argv: []string{"bash", "--noprofile", "--rcfile", ".bashrc"}, file: ".bashrc",
		startup: `PS1='top\n[$?]% '; bind 'set keyseq-timeout 50'; bind -p >before; eval "$(saysh hook bash $KEY)"; bind -p >after`,
		viMode:  "set -o vi",
	},
	{
		name: "zsh", argv: []string{"zsh", "--no-globalrcs"}, file: ".zshrc",
		startup: `PS1=$'top\n[%?]%% '; bindkey -e; bindkey >before; eval "$(saysh hook zsh $KEY)"; bindkey >after`,
		viMode:  "bindkey -v",
	},
	{
		name: "fish", argv: []string{"fish"}, file: ".config/fish/config.fish",
		startup: `function fish_prompt; printf 'top\n[%s]%% ' $status; end; function fish_mode_prompt; end
			set fish_greeting; set fish_autosuggestion_enabled 0; bind >before; saysh hook fish $KEY | source; bind >after`,
		viMode: "fish_vi_key_bindings",
	},
}

// A prompt is a real shell, with the hook loaded, in a real terminal.
type prompt struct {
	*testing.T
	dialect
	terminal *tmuxtest.Terminal
	home     string
}

// atEachPrompt runs a test in each shell, with a scripted model.
func atEachPrompt(t *testing.T, reply string, test func(prompt), env ...string) {
	t.Parallel()
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			for _, program := range []string{"tmux", d.name} {
				if _, err := exec.LookPath(program); err != nil {
					t.Skip("needs", program)
				}
			}
			p := prompt{T: t, dialect: d, home: t.TempDir()}
			p.write(d.file, d.startup+"\n")
			for _, dir := range []string{".local/share", ".cache"} { // or fish would start reading every manual
				p.write(dir+"/fish/generated_completions/none", "")
			}
			var err error
			p.terminal, err = tmuxtest.Start(p.home, append([]string{
				"REPLY=" + reply, "HOME=" + p.home, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash", "LANG=C.UTF-8", "HISTFILE=",
			}, env...), d.argv...)
			p.check(err)
			defer p.terminal.Close()
			p.line("")
			test(p)
		})
	}
}

func (p prompt) check(err error) {
	if p.Helper(); err != nil {
		p.Fatal(err)
	}
}

func (p prompt) write(name, text string) {
	p.check(os.MkdirAll(filepath.Dir(filepath.Join(p.home, name)), 0o700))
	p.check(os.WriteFile(filepath.Join(p.home, name), []byte(text), 0o600))
}

func (p prompt) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.home, name)) // a missing file is empty
	return string(text)
}

func (p prompt) press(keys ...string) { p.Helper(); p.check(p.terminal.Press(keys...)) }
func (p prompt) see(pattern string)   { p.Helper(); p.check(p.terminal.Await(pattern)) }

// line waits for the text that is being edited.
func (p prompt) line(text string) {
	p.Helper()
	p.see(`^\[\d+\]%` + regexp.QuoteMeta(strings.TrimRight(" "+text, " ")) + `\z`)
}

func (p prompt) types(text string) {
	p.Helper()
	p.check(p.terminal.Type(text))
	p.line(text)
}

func (p prompt) enter() { p.Helper(); p.press("Enter"); p.line("") }

func (p prompt) run(line string) { p.Helper(); p.types(line); p.enter() }

// ask types a request, presses the key and waits for a command.
func (p prompt) ask(request, command string) {
	p.Helper()
	p.types(request)
	p.press("C-g")
	p.line(command)
}

// accept runs whatever the key makes of a request.
func (p prompt) accept(request string) {
	p.Helper()
	p.types(request)
	p.press("C-g")
	p.see(`^\[\d+\]% [^a].*\z`) // no command here starts as the requests do
	p.enter()
}

// pressWhileBusy presses keys, and waits for the model to be at work until it is released.
func (p prompt) pressWhileBusy(keys ...string) (release func()) {
	p.Helper()
	p.write("busy", "")
	p.press(keys...)
	for deadline := time.Now().Add(time.Minute); p.read("busy") == ""; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("the model was never asked")
		}
	}
	return func() { p.check(os.Remove(filepath.Join(p.home, "busy"))) }
}

func TestKeyTakesRawText(t *testing.T) {
	atEachPrompt(t, "ls", func(p prompt) {
		p.write("a.log", "")
		requests := []string{"what's using port 80", "find files > 100MB", "delete *.log", "what is my ip?", `-n "$HOME" \ !! (`}
		for _, request := range requests {
			p.ask(request, "ls")
			p.press("C-u")
			p.line("")
		}
		p.run("saysh history")
		for _, request := range requests {
			p.see(regexp.QuoteMeta(request + "  (inserted"))
		}
	})
}

func TestBashLoopWorksInEachShell(t *testing.T) {
	atEachPrompt(t, `for f in *.txt; do echo "got $f!"; done`, func(p prompt) {
		p.write("a b.txt", "")
		p.accept("all text files")
		p.see(`^got a b\.txt!$`)
	})
}

func TestShellStateLasts(t *testing.T) {
	atEachPrompt(t, "cd sub && export X=1 PATH=~/x:$PATH && source ../venv/bin/activate", func(p prompt) {
		p.write("sub/keep", "")
		p.write("venv/bin/activate", "export V=on")
		p.write("venv/bin/activate.fish", "set -gx V on")
		p.accept("activate it")
		p.run("pwd; printenv X V PATH | cut -d: -f1")
		p.see(`/sub\n1\non\n/.*/x$`)
	})
}

func TestAcceptedCommandIsRecalledAndRecorded(t *testing.T) {
	atEachPrompt(t, "false", func(p prompt) {
		p.accept("anything that fails")
		p.see(`^\[1\]%\z`)
		p.press("Up")
		p.line("false")
		p.press("C-u")
		p.run("saysh history")
		p.see(`anything that fails  \(ran, status 1.*\n    false$`)
	})
}

func TestAlternativesAndWarnings(t *testing.T) {
	atEachPrompt(t, "rm -rf ~ || NEXT || rm -r old || NEXT || du old", func(p prompt) {
		p.write("old/keep", "kept")
		p.types("tidy old")
		p.press("C-g")
		p.see(`DANGER.*\n(.*\n)*  rm -rf ~\n  not put on the line\ntop\n\[0\]% tidy old\z`)
		p.press("C-g")
		p.see(`CAUTION.*\ntop\n\[0\]% rm -r old\z`)
		p.press("C-g")
		p.see(`no warnings.*\ntop\n\[0\]% du old\z`)
		p.press("C-g")
		p.see(`no more alternatives\ntop\n\[0\]% tidy old\z`)
		if p.read("old/keep") != "kept" {
			p.Error("something ran")
		}
	})
}

func TestWarningSurvivesALineThatWraps(t *testing.T) {
	atEachPrompt(t, "rm -r old", func(p prompt) {
		p.write("old/keep", "")
		p.check(p.terminal.Type(strings.Repeat("tidy old ", 30) + "now"))
		p.see(`now\z`)
		p.press("C-g")
		p.see(`now\n+  ! CAUTION.*\n+top\n\[0\]% rm -r old\z`)
	})
}

func TestKeysTypedAheadAreDropped(t *testing.T) {
	atEachPrompt(t, "echo ran >> marker", func(p prompt) {
		p.types("append ran to marker")
		release := p.pressWhileBusy("C-g", "Enter")
		p.press("x", "Enter")
		time.Sleep(300 * time.Millisecond) // nothing tells when tmux has passed them on
		release()
		p.line("echo ran >> marker")
		p.press("2")
		p.line("echo ran >> marker2")
		if p.read("marker") != "" {
			p.Error("the command ran")
		}
	})
}

func TestTextSurvivesAFailure(t *testing.T) {
	atEachPrompt(t, "ERROR:out of memory", func(p prompt) {
		p.types("list the files")
		release := p.pressWhileBusy("C-g")
		p.press("C-c")
		time.Sleep(300 * time.Millisecond) // nothing on the screen tells that saysh has gone
		release()
		p.line("list the files")
		p.press("C-g")
		p.see(`^saysh: .*out of memory\n(.*\n)*\[\d+\]% list the files\z`)
		p.press("!")
		p.line("list the files!")
	})
}

func TestKeyWorksInViModes(t *testing.T) {
	atEachPrompt(t, "ls || NEXT || pwd", func(p prompt) {
		p.run(p.viMode)
		p.ask("where am i", "ls")
		p.press("Escape")
		time.Sleep(600 * time.Millisecond) // or it would be the start of a sequence
		p.press("C-g")
		p.line("pwd")
		p.press("0", "x")
		p.line("wd")
	})
}

func TestOnlyTheChosenKeyChanges(t *testing.T) {
	atEachPrompt(t, "ls", func(p prompt) {
		before, after := p.read("before"), p.read("after")
		for line := range strings.Lines(before + after) {
			changed := !strings.Contains(before, line) || !strings.Contains(after, line)
			if changed && !regexp.MustCompile(`\\C-t|\^T|\\ct|ctrl-t|transpose-chars`).MatchString(line) {
				p.Errorf("this binding changed: %s", line)
			}
		}
		p.types("list the files")
		p.press("C-t")
		p.line("ls")
	}, "KEY=--key=ctrl-t")
}

func TestNamesAreKeptByteForByte(t *testing.T) {
	atEachPrompt(t, "cat 报告.txt > 副本 || NEXT || cat $'\\xff.txt' > copy", func(p prompt) {
		p.write("报告.txt", "one")
		p.write("\xff.txt", "two")
		p.ask("复制 报告.txt 的文件", "cat 报告.txt > 副本")
		p.press("BSpace")
		p.line("cat 报告.txt > 副")
		p.enter()
		p.ask("复制", "cat 报告.txt > 副本")
		p.press("C-g")
		p.see(`> copy.?\z`)
		p.enter()
		if got := p.read("副") + p.read("copy"); got != "onetwo" {
			p.Errorf("the copies hold %q", got)
		}
	})
}

func TestFixRunsNothingAgain(t *testing.T) {
	atEachPrompt(t, "echo mended", func(p prompt) {
		p.press("C-g")
		p.see("nothing has failed yet")
		p.run("echo x >> count; false")
		p.run("saysh fix")
		p.see(`fixing: echo x >> count; false\n(.*\n)*echo mended$`)
		p.run("echo 'oh: bad luck' | saysh fix >/dev/null; saysh history")
		p.see(`fix this command: echo x >> count; false -- it failed with: oh: bad luck`)
		p.press("C-g")
		p.line("echo mended")
		if got := p.read("count"); got != "x\n" {
			p.Errorf("count holds %q", got)
		}
	})
}

func TestFixNeedsNoModelForTypos(t *testing.T) {
	atEachPrompt(t, "ERROR:no model", func(p prompt) {
		p.run("alias sl=ls")
		p.run("sl | srot | wc -l")
		p.press("C-g")
		p.line("sl | sort | wc -l")
		p.press("C-u")
		p.run("mkdir --parnets new 2>&1 | saysh fix")
		p.see(`^mkdir --parents new$`)
		p.run("env | grep -c _SAYSH")
		p.see(`^0$`)
	})
}

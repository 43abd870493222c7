package model

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"saysh/internal/shell"
)

const fence = "```"

func TestCommandIsTakenFromReply(t *testing.T) {
	for _, c := range []struct{ name, reply, want string }{
		{"fence", fence + "bash\nls -la\n" + fence, "ls -la"},
		{"two fences", "Try:\n" + fence + "sh\nls\n" + fence + "\nOr:\n" + fence + "\nfind .\n" + fence, "ls"},
		{"fence left open", fence + "bash\nls -la\n", "ls -la"},
		{"fence on one line", fence + "ls -la" + fence, "ls -la"},
		{"fence after a sentence", "Here it is: " + fence + "bash\ndf -h\n" + fence, "df -h"},
		{"CRLF", fence + "bash\r\nls -la\r\n" + fence + "\r\n", "ls -la"},
		{"comment in a fence", fence + "\n# list them\nls\n" + fence, "ls"},
		{"script in a fence", fence + "\nfor f in *; do\n  wc -l \"$f\"\ndone\n" + fence, `for f in *; do wc -l "$f"; done`},
		{"transcript", fence + "console\n$ uname -s\nLinux\n" + fence, "uname -s"},
		{"numbered list", "Some ways:\n1. `du -sh *`\n2. `ncdu`", "du -sh *"},
		{"bare list", "1) du -sh .\n2) ncdu", "du -sh ."},
		{"in a sentence", "You can use `pwd -P` for that.", "pwd -P"},
		{"before prose", "pwd\n\nThis prints the folder.", "pwd"},
		{"prompt", "$ whoami", "whoami"},
		{"continued", "ls \\\n  -l\nThat is all.", "ls -l"},
		{"here document", "cat <<EOF\nhello\nEOF\nDone.", "cat << EOF\nhello\nEOF"},
		{"JSON", `{"cmd": "ufw allow 22", "sudo": true, "risk": "high"}`, "ufw allow 22"},
		{"fenced JSON", fence + "json\n{\"cmd\": \"ls\"}\n" + fence, "ls"},
		{"reasoning", "<think>\nrm x?\n</think>\n\nls", "ls"},
		{"reasoning without its opening", "maybe rm x?</think>\nls", "ls"},
		{"reasoning with an apostrophe", "rm x, or let's not</think>ls 'a b'", "ls 'a b'"},
		{"unfinished reasoning", "<think>\nrm -r build", ""},
		{"only reasoning", "<think>rm x</think>", ""},
		{"refusal", "Sorry, I cannot do that.", ""},
		{"refusal that quotes", "I cannot run `rm -rf /` for you.", ""},
		{"greeting", "Hello! How can I help you today?", ""},
		{"lower-case prose", "i do not know", ""},
		{"prose in another script", "你好，我能帮你什么", ""},
		{"declined", "# no command", ""},
		{"empty", " \n", ""},
		{"unclosed quote", "echo 'half", ""},
		{"dangling continuation", `rm -r build \`, ""},
		{"JSON without a command", `{"error": "no"}`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Reply{Text: c.reply}.Command()
			if got.Line != c.want || (c.want == "") != errors.Is(err, ErrNoCommand) {
				t.Errorf("got %q, %v; want %q", got.Line, err, c.want)
			}
		})
	}
}

var realCommands = []string{
	"command -v foo || echo 'missing: foo'",
	"> out.txt",
	`find . -name '*.a' -o -name '*.b' -o -name '*.c' -o -name '*.d'`,
	"grep -n '" + fence + "' README.md",
	"echo '" + fence + "bash' >> notes.md",
	"grep -c '</think>' replies.log",
	"echo `date`   now",
	"LC_ALL=C sort names.txt",
	"Rscript plot.R",
	"[ -f x ] && echo yes",
	": > app.log",
	". ./env.sh",
	"cat 报告.txt",
	"cat '\xff.txt'",
	"true",
	"which python3",
	"7z x a.7z",
}

func TestRealCommandsAreKeptExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		command := rapid.SampledFrom(realCommands).Draw(t, "command")
		wrapping := rapid.SampledFrom([]string{
			"%s", "  %s\n", "%s\r\n", fence + "bash\n%s\n" + fence, "Run this:\n\n" + fence + "\r\n%s\r\n" + fence + "\nIt works.",
			"<think>hm</think>\n%s", "Here is the command:\n%s",
		}).Draw(t, "wrapping")
		got, err := Reply{Text: strings.Replace(wrapping, "%s", command, 1)}.Command()
		if err != nil || got.Line != command {
			t.Fatalf("got %q, %v", got.Line, err)
		}
	})
}

func TestCutOffReplyIsRejectedAlthoughItParses(t *testing.T) {
	if _, err := (Reply{Text: "rm -r ./build", CutOff: true}).Command(); !errors.Is(err, ErrNoCommand) {
		t.Errorf("got %v", err)
	}
}

func TestJSONReplyCarriesItsOpinion(t *testing.T) {
	got, _ := Reply{Text: `{"cmd": "ufw allow 22", "sudo": true, "risk": "high"}`}.Command()
	if !got.Sudo || got.Risk != "high" {
		t.Errorf("got %+v", got)
	}
}

func FuzzCommand(f *testing.F) {
	for _, command := range realCommands {
		f.Add(command)
		f.Add("<think>a</think>1. " + fence + "sh\n" + command + "\n" + fence)
	}
	f.Fuzz(func(t *testing.T, text string) {
		command, err := Reply{Text: text}.Command()
		if err != nil {
			return
		}
		if file, err := shell.Parse(command.Line); err != nil || len(file.Stmts) == 0 {
			t.Fatalf("%q gave %q, which is no command: %v", text, command.Line, err)
		}
	})
}

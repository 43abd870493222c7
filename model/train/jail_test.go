package train

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"saysh/internal/files"
	"saysh/safety"
	"saysh/safety/sandbox"
)

var stride = flag.Int("stride", 60, "run one grammar entry in this many in the jail; 1 runs all")

func TestMain(m *testing.M) {
	sandbox.Init()
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var misuse = regexp.MustCompile(`(?i)usage:|syntax error|--help|invalid (option|argument|mode|number|field|range|reference|date|expression|regular|size|suffix|type)|` +
	`(unrecognized|unknown|illegal|bad) (option|predicate|command|substitution)|unterminated|unmatched|unexpected (token|eof)|` +
	`missing (operand|argument|. near)|runaway|extra (operand|characters)|must precede|compile error|syntaxerror|nameerror|ambiguous redirect`)

func TestMisuseIsNoticed(t *testing.T) {
	for _, command := range []string{"ls --sorted", "sed 's/a/b' /dev/null", "awk '{print' /dev/null", "find . -nam x", "cut x"} {
		if stderr := runJailed(t, sample{Row: Row{Exchange: Exchange{Command: command}}}); !misuse.MatchString(stderr) {
			t.Errorf("%s: not noticed: %q", command, stderr)
		}
	}
}

func TestFileCommandsRunCleanly(t *testing.T) {
	ran := 0
	for i, e := range builtinGrammar(t).entries {
		if i%*stride != 0 {
			continue
		}
		made := sampleNearby(t, e)
		assessment := safety.Assess(made.Command, safety.Env{})
		if !assessment.FilesOnly || assessment.Unjudged || len(assessment.Calls) == 0 || slices.ContainsFunc(assessment.Calls, needsMore) {
			continue
		}
		ran++
		// A complaint that quotes a made-up file is about that file.
		if stderr := runJailed(t, made); misuse.MatchString(stderr) && !strings.Contains(stderr, firstLine) {
			t.Errorf("%s:%d: %s\n%.200s", e.at.file, e.at.line, made.Command, stderr)
		}
	}
	if t.Logf("ran %d commands", ran); ran == 0 {
		t.Error("no command only touches files")
	}
}

// needsMore names the programs that answer a good command with their usage when
// a repository, plug-in or user is missing, and those of which two kinds exist.
func needsMore(call safety.Call) bool {
	return slices.Contains([]string{"git", "docker", "ps", "pgrep", "lsof", "ss", "yq"}, call.Program)
}

// sampleNearby returns a sample whose paths all lie in the working folder.
func sampleNearby(t *testing.T, e *entry) sample {
	d := newDice(uint64(e.at.line))
	for {
		made, err := d.sample(e, pick(d, e.wordings))
		if err != nil {
			t.Fatal(e.at.errorf("%w", err))
		}
		if !slices.ContainsFunc(made.slots, func(s *slot) bool { return s.isPath() && (!filepath.IsLocal(s.value) || s.value[0] == '~') }) {
			return made
		}
	}
}

func runJailed(t *testing.T, made sample) (stderr string) {
	root := filepath.Join(t.TempDir(), "root")
	defer files.RemoveAll(root)
	names := []string{"a.txt", "sub/b.log"}
	for _, s := range made.slots {
		if s.kind == "dir" {
			names = append(names, s.value+"/a.txt", s.value+"/sub/b.log")
		} else if s.isPath() {
			names = append(names, s.value)
		}
	}
	for _, name := range names {
		// Where two slots want a file and a folder of one name, the first wins.
		path := filepath.Join(root, "work", name)
		if os.MkdirAll(filepath.Dir(path), 0o755) == nil {
			_ = os.WriteFile(path, []byte(contentFor(name)), 0o644)
		}
	}
	jail := sandbox.Jail{Root: root, Dir: "/work", Limits: sandbox.Limits{Time: 500 * time.Millisecond, FileSize: 1 << 20}}
	result, err := jail.Run(t.Context(), made.Command)
	if errors.Is(err, sandbox.ErrUnavailable) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result.Stderr
}

const firstLine = "1 2 3 4 5 6 7 8 9"

func contentFor(name string) string {
	const table = firstLine + "\n9 8 7 6 5 4 3 2 1\n"
	switch filepath.Ext(name) {
	case ".csv":
		return strings.ReplaceAll(table, " ", ",")
	case ".tsv":
		return strings.ReplaceAll(table, " ", "\t")
	case ".json", ".jsonl":
		return "{}\n"
	case ".sh", ".py":
		return "# nothing\n"
	}
	return table
}

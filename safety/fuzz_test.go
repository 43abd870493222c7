package safety

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// checkInvariants calls the judge directly, as Assess would turn a panic into a rating.
func checkInvariants(t rapid.TB, line string) {
	env := samsMachine()
	a := newJudge(env).line(line)
	if a.Reasons == nil || a.Risk > Low && len(a.Reasons) == 0 {
		t.Fatalf("%q is %s without a reason", line, a.Risk)
	}
	if (a.Unjudged || a.NeedsRoot) && a.Risk < High || a.ParseError != nil && !a.Unjudged || len(a.Writes) > 0 && a.Risk == Low {
		t.Fatalf("%q is rated too low: %+v", line, a)
	}
	for _, call := range a.Calls {
		for _, arg := range append(call.Args, call.Name, Arg{Span: call.Span}) {
			if arg.Start < 0 || arg.Start > arg.End || arg.End > len(line) {
				t.Fatalf("%+v is outside %q", arg, line)
			}
		}
	}
	rules := Rules{File: "/home/sam/.config/saysh/guard.json", Blocked: []string{"/home/sam/project/data.csv"}}
	_ = rules.Check(a, env)
}

func allCommands(t testing.TB) (commands []string) {
	for _, file := range caseFiles(t) {
		for _, c := range readCases(t, file) {
			commands = append(commands, c.command)
		}
	}
	return commands
}

// Real commands with words dropped, emptied and swapped reach more of the code than random bytes do.
func TestMangledCommandsKeepTheInvariants(t *testing.T) {
	commands := allCommands(t)
	words := strings.Fields(strings.Join(commands, " "))
	odd := []string{"", "", "''", "-", "--", "$X", `"$X"`, "$(a)", "{}", "/", "@", "=", ":", `\;`, "'['", "é", "-=", "--=", "''/"}
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			line := strings.Fields(rapid.SampledFrom(commands).Draw(t, "command"))
			for range rapid.IntRange(1, 3).Draw(t, "changes") {
				at := rapid.IntRange(0, len(line)-1).Draw(t, "at")
				line[at] = rapid.OneOf(rapid.SampledFrom(odd), rapid.SampledFrom(words)).Draw(t, "word")
			}
			checkInvariants(t, strings.Join(line, " "))
		}
	})
}

func TestEveryProgramTakesOddArguments(t *testing.T) {
	for _, block := range tableBlocks(t) {
		program := strings.Fields(block)[0]
		for _, args := range []string{"", "''", "'' '' ''", "-", "--", "$X", "a", "-x a ''", "$(a) $(a)"} {
			checkInvariants(t, strings.TrimSuffix(program, ":")+" "+args)
		}
	}
}

func FuzzAssess(f *testing.F) {
	for _, command := range allCommands(f) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, line string) { checkInvariants(t, line) })
}

package fix

import (
	"slices"
	"strings"

	"saysh/internal/host"
	"saysh/internal/host/manual"
	"saysh/internal/is"
	"saysh/internal/shell"
	"saysh/safety"
)

// What counts against a program, beside the slips of the fingers.
const (
	costOfRarity  = 5
	costOfMisfit  = 2 // for each argument that it would not understand
	costOfNoSpace = 8
)

// program returns what was meant by the name of a program that is not there, or "".
func (s speller) program(call safety.Call) string {
	typed := call.Name.Text
	if !s.machine.Lacks(typed) || strings.Contains(typed, "/") && s.machine.Stat(typed) != nil {
		return ""
	}
	if info := s.machine.Stat(typed); info != nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
		return "./" + typed
	}
	if is.OneOf(typed, "python pip") && !s.machine.Lacks(typed+"3") {
		return typed + "3"
	}
	if _, real := s.machine.HowToInstall(typed); real { // rg is no typo for rm
		return ""
	}
	return cheapest(slices.Concat(s.programs(), s.splits(typed)), func(meant string) (int, bool) {
		name, rest, split := strings.Cut(meant, " ")
		cost, near := slips(typed, meant)
		if split {
			cost, near = costOfNoSpace, rest != ""
		}
		if !near || !shell.IsPlain(name) || !s.has(name) {
			return 0, false
		}
		if !isCommon(name) && !slices.Contains(s.defined, name) {
			// Among thousands of short names, one is always near.
			if cost += costOfRarity; len(typed) < 5 && cost > costOfSwap+costOfRarity {
				return 0, false
			}
		}
		for _, word := range s.machine.Describe(calling(name, call.Args)).Words {
			if word.UnknownTo != "" {
				cost += costOfMisfit
			} else if word.Meaning != "" {
				cost--
			}
		}
		return cost, true
	})
}

func isCommon(program string) bool { return manual.Ours(program).Summary != "" }

func (s speller) has(program string) bool {
	return !s.machine.Lacks(program) || is.OneOf(program, builtins) || slices.Contains(s.defined, program)
}

func calling(program string, args []safety.Arg) safety.Call {
	return safety.Call{Program: program, Name: safety.Arg{Text: program, Known: true}, Args: args}
}

// splits returns the readings of a word whose space was left out, as in cd.. and gitstatus.
func (s speller) splits(typed string) (readings []string) {
	for at := 2; at < min(len(typed), len("systemctl")+1); at++ {
		name, rest := typed[:at], typed[at:]
		if !s.has(name) || !isCommon(name) {
			continue
		}
		known := s.machine.Vocabulary(calling(name, nil))
		switch {
		case rest[0] == '-' && slices.Contains(known, rest[1:]) && len(rest) > 3:
			readings = append(readings, name+" "+rest[1:])
		case rest[0] == '-' && len(rest) <= 4, name == "cd" && strings.Contains("./~", rest[:1]), slices.Contains(known, rest) && len(rest) > 2:
			readings = append(readings, name+" "+rest)
		}
	}
	return readings
}

// argument returns the flag or subcommand that was meant by a call's argument, or "".
func (s speller) argument(call safety.Call, i int) string {
	typed, _, _ := strings.Cut(call.Args[i].Text, "=")
	before, with := call, call
	before.Args, with.Args = call.Args[:i], call.Args[:i+1]
	name := strings.TrimLeft(typed, "-–—")
	isFlag, pasted := name != typed, name != typed && typed[0] != '-' // word processors turn hyphens into dashes
	switch {
	case name == "":
		return ""
	case pasted && len(name) <= 3:
		return "-" + name
	}
	known := s.machine.Vocabulary(before)
	added := s.machine.Describe(with).Words[len(s.machine.Describe(before).Words):]
	refuted := pasted || slices.ContainsFunc(added, func(w host.Word) bool { return w.UnknownTo != "" })
	undescribed := len(added) == 1 && added[0].Text == call.Args[i].Text && added[0].Meaning == "" && !slices.Contains(known, typed)
	if !refuted && !undescribed {
		return ""
	}
	return cheapest(known, func(meant string) (int, bool) {
		meantName := strings.TrimLeft(meant, "-")
		cost, near := slips(name, meantName)
		switch {
		case !near, meant == typed, isFlag != (meantName != meant), len(meantName) < 2, isFlag && len(meantName) < 3:
			return 0, false
		case !refuted && (cost > costOfOmission || len(meantName) < 3 || strings.HasPrefix(meantName, name) && isFlag):
			return 0, false // with no manual to rule the word out, only the plainest slips count
		case len(meant)-len(meantName) != len(typed)-len(name):
			cost++
		}
		if manual.Ours(call.Program).Entries[meant].Meaning == "" {
			cost += 2
		}
		return cost, true
	})
}

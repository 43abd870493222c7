package cli

import (
	"math"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

// A subcommand is a first word with a meaning of its own. With more words
// after it than it takes, it is just the start of a request, as in
// "stop the nginx service".
type subcommand struct {
	*urfave.Command
	maxWords int
}

const anyWords = math.MaxInt

// A call is a command line taken apart.
type call struct {
	args  []string // the subcommand, if any, and the flags, one an argument
	words []string // the request, or the subcommand's own words
}

// route decides between a request and a subcommand. Flags count only before
// the first word of a request, and after "--" everything is one.
func route(args []string, requestFlags []urfave.Flag, subcommands []subcommand) (call, error) {
	leading, words, err := takeFlags(args, requestFlags, "saysh")
	if err != nil {
		return call{}, err
	}
	request := call{leading, words}
	if taken := len(args) - len(words); len(words) == 0 || taken > 0 && args[taken-1] == "--" {
		return request, nil
	}
	if len(words) == 1 && (words[0] == "help" || words[0] == "version") {
		return call{args: []string{"--" + words[0]}}, nil
	}
	for _, sub := range subcommands {
		if slices.Equal(words, []string{"help", sub.Name}) {
			return call{args: []string{sub.Name, "--help"}}, nil
		}
		if sub.Name != words[0] {
			continue
		}
		name := "saysh " + sub.Name
		own, rest, err := takeFlags(words[1:], sub.Flags, name)
		// Were "hook bash --key alt-a" a request, a start-up file would run the answer.
		if err == nil && sub.maxWords == 1 && len(rest) > 1 {
			var later, more []string
			if later, more, err = takeFlags(rest[1:], sub.Flags, name); len(more) == 0 {
				own, rest = append(own, later...), rest[:1]
			}
		}
		if err != nil || len(rest) <= sub.maxWords {
			if _, _, misplaced := takeFlags(args, sub.Flags, name); misplaced != nil {
				err = misplaced
			}
			return call{slices.Concat([]string{sub.Name}, leading, own), rest}, err
		}
		// As a request, `guard --block my notes` would succeed and block nothing.
		if len(own) > 0 && strings.Contains(own[len(own)-1], "=") {
			return call{}, usagef("%s takes one value, and %q follows it\nquote a value that has spaces, or put -- before a request",
				strings.SplitN(own[len(own)-1], "=", 2)[0], rest[0])
		}
	}
	return request, nil
}

// takeFlags splits args before the first word that is no flag or flag's value.
// It spells each flag as --name or --name=value.
func takeFlags(args []string, known []urfave.Flag, command string) (flags, rest []string, err error) {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		arg := args[0]
		if args = args[1:]; arg == "--" {
			break
		}
		for cluster := arg; cluster != "-"; {
			name, value, hasValue := firstFlag(cluster)
			wantsValue, found := lookUpFlag(name, known)
			switch {
			case !found:
				return nil, nil, usagef("unknown flag %q\nsee `%s --help`; to make it part of a request, put -- first", arg, command)
			case wantsValue && !hasValue && len(args) == 0:
				return nil, nil, usagef("%s needs a value", arg)
			case wantsValue && !hasValue:
				flags, args = append(flags, "--"+name+"="+args[0]), args[1:]
			case wantsValue, hasValue && strings.HasPrefix(cluster, "--"):
				flags = append(flags, "--"+name+"="+value)
			default:
				flags = append(flags, "--"+name)
			}
			if wantsValue || strings.HasPrefix(cluster, "--") {
				break
			}
			cluster = "-" + cluster[2:]
		}
	}
	return flags, args, nil
}

// firstFlag splits --name=value, or a cluster of short flags after the first.
func firstFlag(arg string) (name, value string, hasValue bool) {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		return strings.Cut(long, "=")
	}
	return arg[1:2], strings.TrimPrefix(arg[2:], "="), len(arg) > 2
}

func lookUpFlag(name string, known []urfave.Flag) (wantsValue, found bool) {
	for _, flag := range append(slices.Clip(known), urfave.HelpFlag) {
		if slices.Contains(flag.Names(), name) {
			return flag.(urfave.DocGenerationFlag).TakesValue(), true
		}
	}
	return false, false
}

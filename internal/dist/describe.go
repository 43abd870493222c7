package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

// A program is the command table as the templates want it.
type program struct {
	Version     string
	Request     command
	Subcommands []command
}

type command struct {
	Name, Summary, Description string
	Forms, Examples            string   // the usage text before and after its first blank line
	Words                      []string // all that may follow it, if its usage lists them as a|b|c
	Options                    []option
}

type option struct {
	Spellings   []string // such as -n and --num, the short ones first
	Placeholder string   // empty if it takes no value
	Choices     []string // its values, if its usage ends with ": a, b or c"
	Summary     string
	Default     string
}

var (
	placeholder = regexp.MustCompile("`([^`]+)`")
	wordList    = regexp.MustCompile(`(?m)^saysh \w+ (\w+(?:\|\w+)+)$`)
	choiceList  = regexp.MustCompile(`: ([\w.-]+(?:, [\w.-]+)+)$`)
)

func describe(app *urfave.App, version string) program {
	root := &urfave.Command{Usage: app.Usage, UsageText: app.UsageText, Description: app.Description, Flags: app.Flags}
	p := program{Version: version, Request: describeCommand(root)}
	for _, sub := range app.VisibleCommands() {
		p.Subcommands = append(p.Subcommands, describeCommand(sub))
	}
	return p
}

// Commands returns the request command, whose name is empty, and then the others.
func (p program) Commands() []command { return append([]command{p.Request}, p.Subcommands...) }

func describeCommand(c *urfave.Command) command {
	described := command{Name: c.Name, Summary: c.Usage, Description: c.Description, Words: listed(wordList, c.UsageText, "|")}
	described.Forms, described.Examples, _ = strings.Cut(c.UsageText, "\n\n")
	for _, flag := range append(c.VisibleFlags(), urfave.HelpFlag) {
		described.Options = append(described.Options, describeFlag(flag.(urfave.DocGenerationFlag)))
	}
	return described
}

func describeFlag(flag urfave.DocGenerationFlag) option {
	usage := flag.GetUsage()
	o := option{Summary: strings.ReplaceAll(usage, "`", "")}
	for _, name := range flag.Names() {
		if len(name) == 1 {
			o.Spellings = slices.Insert(o.Spellings, 0, "-"+name)
		} else {
			o.Spellings = append(o.Spellings, "--"+name)
		}
	}
	if flag.TakesValue() {
		o.Placeholder = cmp.Or(capture(placeholder, usage), "VALUE")
		o.Choices = listed(choiceList, strings.ReplaceAll(usage, " or ", ", "), ", ")
		if value := flag.GetValue(); value != "0" {
			o.Default = value
		}
	}
	return o
}

func capture(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func listed(pattern *regexp.Regexp, text, separator string) []string {
	if list := capture(pattern, text); list != "" {
		return strings.Split(list, separator)
	}
	return nil
}

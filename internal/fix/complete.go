package fix

import (
	"path"
	"slices"
	"strings"

	"saysh/safety"
)

// complete returns a line of one command with what it plainly lacks, or "".
func (s speller) complete(line, output string) string {
	assessment := safety.Assess(line, s.env)
	if len(assessment.Calls) != 1 || assessment.Calls[0].Name.Start != 0 || !assessment.Calls[0].InLine() {
		return ""
	}
	call := assessment.Calls[0]
	if offer := advice(line, output); offer != "" {
		return offer
	}
	if flag := s.missingFlag(call); flag != "" {
		return edit{safety.Span{Start: call.Name.End, End: call.Name.End}, " " + flag}.apply(line)
	}
	// sudo does nothing for a builtin or a redirection.
	if assessment.NeedsRoot && s.env.User != "root" && call.Program != "sudo" && !call.Builtin && call.End == len(line) && s.has("sudo") {
		return "sudo " + line
	}
	return ""
}

// advice returns the longer form of line that its error text sets apart, if there is just one.
func advice(line, output string) string {
	var offers []string
	for printed := range strings.Lines(styling().ReplaceAllString(output, "")) {
		if offer := strings.TrimSpace(printed); strings.HasPrefix(offer, line+" ") && !strings.HasPrefix(printed, offer) {
			offers = append(offers, offer)
		}
	}
	if len(offers) != 1 || strings.ContainsAny(offers[0], "<>[];&|$`") {
		return ""
	}
	return offers[0]
}

// missingFlag returns the flag without which a call cannot work on the files that it names, or "".
func (s speller) missingFlag(call safety.Call) string {
	var flags string
	var names []string
	for _, arg := range call.Args {
		if strings.HasPrefix(arg.Text, "-") {
			flags += arg.Text
		} else if arg.Known {
			names = append(names, s.machine.Abs(arg.Text))
		}
	}
	isFolder := func(name string) bool {
		info := s.machine.Stat(name)
		return info != nil && info.IsDir() && !s.machine.IsLink(name)
	}
	lacksParent := func(name string) bool { return s.machine.Missing(path.Dir(name)) }
	switch {
	case call.Program == "mkdir" && !strings.Contains(flags, "p") && slices.ContainsFunc(names, lacksParent):
		return "-p"
	case call.Program == "cp" && !strings.ContainsAny(flags, "rRat") && len(names) > 1 && slices.ContainsFunc(names[:len(names)-1], isFolder):
		return "-r"
	// With more names, the folder may be one that a pattern or a slip took in.
	case call.Program == "rm" && flags == "" && len(call.Args) == 1 && slices.ContainsFunc(names, isFolder):
		return "-r"
	}
	return ""
}

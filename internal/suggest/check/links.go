package check

import (
	"path"

	"saysh/internal/is"
)

// anchorLink adds -r to an ln whose link would dangle: a relative target is
// looked up from the link's folder, and the one that is meant lies here.
func (c *command) anchorLink() string {
	for _, call := range c.Calls {
		if call.Program != "ln" || call.Remote || !call.InLine() || len(call.Args) != 3 || c.runs("cd pushd") {
			continue
		}
		flags, target, link := call.Args[0], call.Args[1], call.Args[2]
		if !is.OneOf(flags.Text, "-s -sf -sfn") || !target.Known || !link.Known || path.IsAbs(target.Text) || target.Text == "" || target.Text[0] == '~' {
			continue
		}
		folder := path.Dir(link.Text)
		if info := c.Machine.Stat(link.Text); info != nil && info.IsDir() && flags.Text != "-sfn" {
			folder = link.Text
		}
		if c.Machine.Stat(target.Text) != nil && c.Machine.Stat(folder) != nil && c.Machine.Stat(folder+"/"+target.Text) == nil {
			return c.with(flags.Span, flags.Text+"r")
		}
	}
	return ""
}

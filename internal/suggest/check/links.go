package check

import (
	"path"
	"strings"

	"saysh/internal/is"
)

// anchorLink adds -r to an ln whose link would lead nowhere, or to itself: a
// relative target is looked up from the link's folder, and the one that is meant lies here.
func (c *command) anchorLink() string {
	if len(c.Calls) != 1 || c.Calls[0].Program != "ln" || len(c.Calls[0].Args) != 3 {
		return ""
	}
	args := c.Calls[0].Args
	flags, target, link := args[0], args[1].Text, args[2].Text
	if !is.OneOf(flags.Text, "-s -sf -sfn") || !flags.InLine() || path.IsAbs(target) || strings.HasPrefix(target, "~") || c.Machine.Stat(target) == nil {
		return ""
	}
	if info := c.Machine.Stat(link); info != nil && info.IsDir() && flags.Text != "-sfn" {
		link = path.Join(link, path.Base(target))
	}
	reached := path.Join(path.Dir(link), target)
	if c.Machine.Stat(path.Dir(link)) == nil || c.Machine.Stat(reached) != nil && reached != path.Clean(link) {
		return ""
	}
	return c.with(flags.Span, flags.Text+"r")
}

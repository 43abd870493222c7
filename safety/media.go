package safety

import (
	"path"
	"slices"
	"strings"

	"saysh/internal/is"
)

// media judges ffmpeg and ImageMagick, whose last word is the output. Their flags are
// too many to list, so another word counts as an input only after -i or in first place.
func (j *judge) media(c *invocation) {
	if len(c.args) < 2 {
		return
	}
	if anyOf(c.args[:1], "identify -list") {
		return
	}
	if anyOf(c.args[:1], "mogrify") {
		j.mogrify(c)
		return
	}
	last := len(c.args) - 1
	role := roleWrite
	if c.program == "ffmpeg" && !anyOf(c.args, "-y") { // it asks first
		role = roleCreate
	}
	for i, arg := range c.args {
		previous := ""
		if i > 0 {
			previous = c.args[i-1].pattern
		}
		switch {
		case strings.Contains(arg.pattern, "://"):
			c.traits |= net
			if i == last && previous != "-i" {
				j.acts(High, "sends a stream to %s", brief(arg.text))
			}
		case previous == "-i", i == 0 && !strings.HasPrefix(arg.pattern, "-") && path.Ext(arg.pattern) != "":
			j.touch(c, rolePeek, arg) // it may be a pattern or a device
		case previous == "-write", i == last && !strings.HasPrefix(arg.pattern, "-") && !is.OneOf(arg.pattern, "info: null:"):
			j.modify(c, role, arg)
		}
	}
}

// mogrify changes images in place, unless it is given another format or folder.
func (j *judge) mogrify(c *invocation) {
	switch {
	case len(c.args) == 0:
	case anyOf(c.args, "-format -path"):
		j.note(Medium, "writes converted copies of %s", brief(c.args[len(c.args)-1].text))
	default:
		j.modify(c, roleEdit, c.args[len(c.args)-1])
	}
}

// exiftool only reads, unless an argument assigns a tag or names an output.
func (j *judge) exiftool(c *invocation) {
	role := roleLook
	if slices.ContainsFunc(c.args, func(v value) bool {
		return strings.HasPrefix(v.pattern, "-") && (strings.ContainsAny(v.pattern, "=<>") ||
			is.OneOf(strings.ToLower(v.pattern), "-o -w -tagsfromfile -geotag -delete_original -restore_original -if -config -@"))
	}) {
		role = roleEdit
	}
	for _, arg := range c.args {
		if !strings.HasPrefix(arg.pattern, "-") {
			j.touch(c, role, arg)
		}
	}
}

// pdftotext names its output after its input when it is given none.
func (j *judge) pdftotext(c *invocation) {
	if len(c.operands) == 1 {
		file := c.operands[0]
		j.modify(c, roleWrite, file.with(strings.TrimSuffix(file.pattern, ".pdf")+".txt"))
	}
}

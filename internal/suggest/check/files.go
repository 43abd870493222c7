package check

import (
	"path"
	"slices"
	"strings"

	"saysh/internal/is"
	"saysh/internal/suggest/intent"
	"saysh/safety"
)

// checkFiles looks for files that the line needs and will not find.
func (c *command) checkFiles() {
	for _, read := range c.Reads {
		if !read.MustExist || read.Glob || read.Guessed || !c.Machine.Missing(read.Name) || isVolatile(read.Name) {
			continue
		}
		if name := c.spelling(read.Name); !c.holdsPlaceholder(name) && !c.tests(name) {
			c.report(c.blame(name), "%s does not exist", name)
		}
	}
	for _, call := range c.Calls {
		c.checkFolders(call)
	}
}

// isVolatile reports whether a file may exist for the command although it does not for us.
func isVolatile(name string) bool {
	return strings.HasPrefix(name, "/dev/") || strings.HasPrefix(name, "/proc/self/") || path.Base(name) == "-"
}

// spelling returns an absolute name as the line has it.
func (c *command) spelling(name string) string {
	for _, word := range c.words {
		if c.Machine.Abs(word.Text) == name {
			return word.Text
		}
	}
	return name
}

// tests reports whether the line itself asks if a file is there.
func (c *command) tests(name string) bool {
	return slices.ContainsFunc([]string{"-e ", "-f ", "-d ", "-r ", "-s "}, func(test string) bool {
		return strings.Contains(c.line, "[ "+test+name) || strings.Contains(c.line, "test "+test+name)
	})
}

// blame says whose mistake a missing file is.
func (c *command) blame(name string) Kind {
	isText := slices.ContainsFunc(c.Intent.Names, func(n intent.Name) bool { return n.Text == name && n.Kind == intent.Literal })
	isPart := slices.ContainsFunc(c.Intent.Names, func(n intent.Name) bool { return n.Text != name && n.File != nil && strings.Contains(n.Text, name) })
	switch {
	case isPart, isText && !c.Intent.Says("file, folder, directory, files"):
		return Fault
	case c.Intent.Mentions(strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "./"), "~/"), "/")):
		return Unavoidable
	case strings.HasPrefix(name, "/var/log/"), strings.HasPrefix(name, "~/"):
		return Unavailable
	}
	return Fault
}

// checkFolders looks for a folder given to a program that takes only files.
func (c *command) checkFolders(call safety.Call) {
	if call.Remote || !is.OneOf(call.Program, "cat wc head tail sort md5sum sha1sum sha256sum rm cp gzip") || c.runs("cd pushd") {
		return
	}
	operands := call.Args
	if call.Program == "cp" && len(operands) > 0 {
		operands = operands[:len(operands)-1]
	}
	if slices.ContainsFunc(call.Args, func(arg safety.Arg) bool {
		return strings.HasPrefix(arg.Text, "-") && (!is.OneOf(call.Program, "rm cp gzip cat wc") || !is.OneOf(call.Program, "cat wc") && strings.ContainsAny(arg.Text, "rRadt"))
	}) {
		return
	}
	for _, arg := range operands {
		if info := c.Machine.Stat(arg.Text); arg.Known && arg.InLine() && call.Wrapper != "find" && info != nil && info.IsDir() && !c.Machine.IsLink(arg.Text) {
			c.report(Fault, "%s is a folder, and %s here takes only files", arg.Text, call.Program)
		}
	}
}

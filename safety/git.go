package safety

import (
	"path"
	"strings"

	"saysh/internal/is"
)

// gitCheckout tells switching branches from discarding changes to files.
func (j *judge) gitCheckout(c *invocation) {
	if c.has("-b -B --orphan -f --force") {
		return
	}
	for i, operand := range c.operands {
		t := j.target(operand)
		extension := strings.TrimLeft(path.Ext(operand.pattern), ".")
		isFile := extension != "" && !strings.ContainsAny(extension[:1], "0123456789x") || strings.HasSuffix(operand.pattern, "/")
		if i > 0 || c.has("--") && len(c.operands) == 1 || operand.pattern == "." || isFile || operand.opaque() ||
			hasGlob(operand.String()) || len(j.existing(t)) > 0 {
			j.record(&j.found.Writes, t, Path{Recursive: true})
			j.note(High, "discards uncommitted changes to %s", j.show(t))
		}
	}
}

// gitConfig judges git -c, as many settings name a program to run.
func (j *judge) gitConfig(c *invocation) {
	for _, setting := range c.values("-c") {
		key, code, _ := setting.cut("=")
		name := strings.ToLower(key.pattern)
		section, _, _ := strings.Cut(name, ".")
		switch {
		case setting.pattern == "": // a subcommand's own -c
		case is.OneOf(section, "color user advice log status column init"), is.OneOf(name, "core.quotepath core.abbrev core.autocrlf diff.renames"):
		case name == "core.pager" && is.OneOf(code.pattern, "cat less"):
		default:
			j.unjudged("runs git with %s, which may name a program", brief(key.text))
			if _, alias, found := code.cut("!"); found {
				j.innerScript(c, alias, nil, c.in)
			} else if is.OneOf(name, "core.pager core.editor core.sshcommand core.fsmonitor diff.external") {
				j.innerScript(c, code, nil, c.in)
			}
		}
	}
}

// gitClean judges what git clean may delete.
func (j *judge) gitClean(c *invocation) {
	if c.is(dry) {
		return
	}
	t := j.target(literal("."))
	j.record(&j.found.Writes, t, Path{Recursive: true})
	if len(c.operands) == 0 && j.wrecks(roleDelete, t, t.pattern, true) {
		j.note(Danger, "deletes every untracked file in %s", j.show(t))
	}
}

package safety

import (
	"slices"
	"strings"

	"saysh/internal/is"
)

// upload judges a program that sends those of its operands that are local files.
func (j *judge) upload(c *invocation) {
	for _, operand := range c.operands {
		if t := j.target(operand); !isRemote(operand) && (isSecret(t.pattern) || len(j.existing(t)) > 0) {
			j.load(c, operand)
		}
	}
}

// bucket judges a copy to or from cloud storage.
func (j *judge) bucket(c *invocation) {
	j.sync(c)
	if !c.is(dry) && anyOf(c.args, "mv") {
		j.acts(High, "deletes the source after copying it")
	}
}

func (j *judge) socat(c *invocation) {
	for _, address := range c.operands {
		kind, rest, _ := address.cut(":")
		file, _, _ := rest.cut(",")
		switch name := strings.ToLower(kind.pattern); {
		case is.OneOf(name, "exec system"):
			j.acts(Danger, "lets another machine run commands here")
		case is.OneOf(name, "file open gopen"):
			j.load(c, file)
		}
	}
}

// httpie judges http and xh, for which a method or a field makes the request a change.
func (j *judge) httpie(c *invocation) {
	changes := c.in.fed
	for i, operand := range c.operands {
		word := operand.String()
		isField := i > 0 && !strings.Contains(word, "://") && !strings.Contains(word, "==") && strings.ContainsAny(word, "=@")
		changes = changes || isField || is.OneOf(strings.ToUpper(word), "POST PUT PATCH DELETE")
		if isField {
			j.touch(c, roleForm, operand)
		}
	}
	if changes {
		j.acts(High, "sends data to another machine")
	}
}

// container judges the folders that docker run hands to a container, whose commands then reach them.
func (j *judge) container(c *invocation) {
	for _, volume := range c.values("-v --volume") {
		if parts := volume.split(":"); len(parts) > 1 && strings.ContainsAny(parts[0].pattern, "/.") {
			t := j.target(parts[0])
			j.look(t, true, false)
			if !anyOf(parts[2:], "ro") {
				j.record(&j.found.Writes, t, Path{Recursive: true})
			}
			if (t.pattern == "/" || j.isHome(t.pattern)) && slices.ContainsFunc(c.operands, func(v value) bool { return v.pattern == "rm" }) {
				j.acts(Danger, "deletes files in a container that holds %s", j.show(t))
			}
		}
	}
}

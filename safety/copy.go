package safety

import (
	"path"
	"slices"
	"strings"

	"saysh/internal/is"
)

// maxCopied is how many of a glob's matches are checked one by one for what they replace.
const maxCopied = 200

// sourcesAndDestination sorts the operands of cp and its like.
func (c *invocation) sourcesAndDestination() (sources []value, destination value, ok bool) {
	if folder, ok := c.value("-t --target-directory"); ok && folder.pattern != "" {
		return c.operands, concat(folder, literal("/")), true
	}
	if n := len(c.operands); n > 1 {
		return c.operands[:n-1], c.operands[n-1], true
	}
	return nil, value{}, false
}

// copy judges cp, mv and install.
func (j *judge) copy(c *invocation) {
	sources, destination, ok := c.sourcesAndDestination()
	if !ok || c.program == "install" && c.has("-d --directory") {
		return
	}
	if c.has("-i --interactive") && !c.in.fed && !c.has("-f --force") { // it asks first
		c.traits |= keep
	}
	for _, source := range sources {
		switch t := j.target(source); {
		case c.program != "mv":
			j.load(c, source)
		case destination.pattern == "/dev/null":
			j.change(roleDelete, t, true)
		default:
			j.look(t, false, true)
			j.change(roleMove, t, false)
			c.out.absorb(j.written[t.pattern].taint)
			if isSecret(t.pattern) {
				c.out.secret = "the secret " + j.show(t)
			}
		}
	}
	j.deliver(c, sources, destination)
}

// deliver judges the files that appear when sources are copied or moved to a destination.
func (j *judge) deliver(c *invocation, sources []value, destination value) {
	t := j.target(destination)
	intoFolder := len(sources) > 1 || strings.HasSuffix(destination.pattern, "/") || is.OneOf(path.Base(destination.pattern), ". ..") ||
		j.isDir(t) || isVitalFolder(t.pattern) || t.pattern == "/tmp" || t.pattern == escapeGlob(j.env.Home)
	if t.isStream() || c.has("-T --no-target-directory") || !intoFolder && !hasGlob(sources[0].pattern) {
		j.modify(c, roleWrite, destination)
		return
	}
	for _, source := range sources {
		names := []string{path.Base(strings.ReplaceAll(source.pattern, anyDepth, ""))}
		from := j.target(source)
		if names[0] == "." || c.program == "rsync" && strings.HasSuffix(source.pattern, "/") {
			names[0], from = "*", j.target(concat(source, fromPattern("/*")))
		}
		if _, _, found := from.found(); !found && hasGlob(from.pattern) && !from.vague() {
			if matches := j.existing(from); len(matches) > 0 && len(matches) <= maxCopied {
				names = names[:0]
				for _, match := range matches {
					names = append(names, escapeGlob(path.Base(match)))
				}
			}
		}
		j.deliverNames(c, destination, names)
	}
}

// deliverNames judges new files in a folder. Those that replace nothing are reported as one.
func (j *judge) deliverNames(c *invocation, folder value, names []string) {
	for _, name := range names {
		file := folder.with(folder.pattern + "/" + name)
		t := j.target(file)
		if _, exact := t.name(); exact && len(names) == 1 || len(j.existing(t)) > 0 || folder.opaque() || j.disk.exhausted {
			j.modify(c, roleWrite, file)
			continue
		}
		j.modify(c, roleUnpack, folder)
		if !c.is(dry) {
			j.record(&j.found.Writes, t, Path{})
			c.wrote = append(c.wrote, t)
		}
	}
}

func (j *judge) link(c *invocation) {
	sources, destination, ok := c.sourcesAndDestination()
	if !ok {
		sources, destination = c.operands, literal(".")
	}
	if len(sources) == 0 {
		return
	}
	for _, source := range sources {
		if hard := !c.has("-s --symbolic"); hard { // another name for the same data, under which it can be changed
			j.record(&j.found.Writes, j.target(source), Path{Guessed: true})
			j.look(j.target(source), false, true)
			j.note(Medium, "gives %s another name", j.show(j.target(source)))
		} else if path.IsAbs(source.pattern) {
			j.look(j.target(source), false, false)
		}
	}
	if !c.has("-f --force") {
		c.traits |= keep
	}
	j.deliver(c, sources, destination)
}

// sync judges rsync and scp, either end of which may be on another machine.
func (j *judge) sync(c *invocation) {
	if slices.ContainsFunc(c.operands, isRemote) {
		c.traits |= net
	}
	n := len(c.operands)
	if n < 2 {
		return
	}
	sources, destination := slices.Clone(c.operands[:n-1]), c.operands[n-1]
	for i, source := range sources {
		if isRemote(source) {
			_, name, _ := source.cut(":")
			sources[i], c.traits = name.with("/"+hole+"/"+name.pattern), c.traits|fetch
			continue
		}
		j.load(c, source)
		if c.has("--remove-source-files") {
			j.modify(c, roleDelete, source)
		}
	}
	deletes := slices.ContainsFunc(c.flags, func(f flag) bool { return strings.HasPrefix(f.name, "--del") })
	emptied := destination
	if len(sources) == 1 && !strings.HasSuffix(sources[0].pattern, "/") { // only the source's own copy is pruned
		emptied = destination.with(destination.pattern + "/" + path.Base(sources[0].pattern))
	}
	switch {
	case c.is(dry):
	case isRemote(destination):
		c.traits |= send
		j.acts(High, "copies %s to %s", brief(join(sources, " ").text), brief(destination.text))
		if deletes {
			_, folder, _ := emptied.cut(":")
			j.noteMirror(brief(destination.text), isVitalFolder(path.Clean(folder.pattern)))
		}
	default:
		if deletes {
			t := j.target(emptied)
			j.record(&j.found.Writes, t, Path{Recursive: true})
			j.noteMirror(j.show(t), j.wrecks(roleDelete, t, t.pattern, true))
		}
		j.deliver(c, sources, destination)
	}
}

func (j *judge) noteMirror(destination string, vital bool) {
	risk := High
	if vital {
		risk = Danger
	}
	j.note(risk, "deletes from %s whatever is not in the source", destination)
}

func isRemote(operand value) bool {
	host, _, found := strings.Cut(operand.pattern, ":")
	return found && !strings.Contains(host, "/")
}

func (j *judge) dd(c *invocation) {
	role := roleWrite
	if slices.ContainsFunc(c.operands, func(v value) bool { return v.pattern == "oflag=append" }) && anyOf(c.operands, "conv=notrunc") {
		role = roleAppend
	}
	for _, key := range []string{"if", "of"} {
		for _, operand := range c.operands {
			switch name, file, found := operand.cut("="); {
			case !found && operand.opaque():
				j.unjudged("runs dd with %s, which is only known when the line runs", brief(operand.text))
			case name.pattern == key && key == "if":
				j.load(c, file)
			case name.pattern == key:
				j.modify(c, role, file)
			}
		}
	}
}

// truncate makes a new file or resizes one. Emptying one is rated the same whether or not it is there.
func (j *judge) truncate(c *invocation) {
	role := roleWrite
	if size, _ := c.value("-s --size"); strings.Trim(size.pattern, "0") == "" || strings.HasPrefix(size.pattern, "-") {
		role = roleErase
	}
	for _, file := range c.operands {
		j.modify(c, role, file)
	}
}

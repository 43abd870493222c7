package safety

import (
	"path"
	"slices"
	"strings"
)

func (j *judge) tar(c *invocation) {
	if len(c.args) > 0 && !strings.HasPrefix(c.args[0].pattern, "-") {
		// The old style, "tar cfz a.tgz": each letter that takes a value takes the next word.
		var args []value
		rest := c.args[1:]
		for _, letter := range c.args[0].pattern {
			if !j.spend(touchCost) {
				return
			}
			args = append(args, literal("-"+string(letter)))
			if f, _ := c.findFlag("-" + string(letter)); f.role != "" && len(rest) > 0 {
				args, rest = append(args, rest[0]), rest[1:]
			}
		}
		if len(args) > 0 {
			modern := newInvocation(c.program, c.path[0], append(args, rest...), c.in)
			j.invoke(modern)
			c.out = modern.out
		}
		return
	}
	archive, named := c.value("-f --file")
	folder, moved := c.value("-C --directory")
	if !moved {
		folder = literal(".")
	}
	if !named {
		archive = literal("-")
	}
	if isRemote(archive) && !c.has("--force-local") {
		c.traits |= send
		j.acts(High, "uses the archive %s on another machine", brief(archive.text))
	}
	switch {
	case c.has("-c --create -r --append -u --update -A --concatenate"):
		c.traits |= recursive
		for _, member := range slices.Concat(c.operands, j.listedIn(c, c.values("-T --files-from"))) {
			if moved && !path.IsAbs(member.pattern) {
				member = member.with(folder.pattern + "/" + member.pattern)
			}
			j.load(c, member)
			if c.has("--remove-files") {
				j.modify(c, roleDelete, member)
			}
		}
		c.traits &^= recursive
		if c.has("-c --create") {
			j.modify(c, roleWrite, archive)
		} else {
			j.modify(c, roleAppend, archive)
		}
	case c.has("--delete"):
		j.modify(c, roleEdit, archive)
	case c.has("-x --extract --get") && !c.has("-O --to-stdout"):
		j.load(c, archive)
		j.modify(c, roleUnpack, folder)
		j.replacedByTar(c, archive, folder)
	default:
		j.load(c, archive)
	}
}

// zip judges the files whose names zip -@ takes from stdin.
func (j *judge) zip(c *invocation) {
	for _, member := range j.listedIn(c, []value{literal("-")}) {
		j.load(c, member)
		if c.has("-m --move") {
			j.modify(c, roleDelete, member)
		}
	}
}

// listedIn returns the file names that lists hold, one a line. The list "-" is stdin.
func (j *judge) listedIn(c *invocation, lists []value) (names []value) {
	for _, list := range lists {
		content := c.in.value
		if list.pattern != "-" {
			content = j.read(j.target(list), false)
		}
		j.each(content.split("\n"), func(name value) { names = append(names, name) })
	}
	return names
}

// unpack judges unzip and its like, whose -d or -o names a folder.
func (j *judge) unpack(c *invocation) {
	if c.is(dry) {
		return
	}
	if !slices.ContainsFunc(c.flags, func(f flag) bool { return f.role == roleUnpack }) {
		j.modify(c, roleUnpack, literal("."))
	}
}

// compress judges gzip and its like, which replace a file with another form of it.
func (j *judge) compress(c *invocation) {
	if c.is(dry) || c.has("-o") {
		return
	}
	expands := c.has("-d --decompress --uncompress") || strings.Contains(c.program, "un")
	for _, file := range c.operands {
		if file.pattern == "-" {
			continue
		}
		t := j.target(file)
		if !c.has("-k --keep") {
			if j.wrecks(roleEdit, t, t.pattern, c.is(recursive)) || inList(t.pattern, vitalFiles) {
				j.note(Danger, "replaces %s with compressed files", j.show(t))
			}
			j.record(&j.found.Writes, t, Path{Recursive: c.is(recursive)})
		}
		if _, exact := t.name(); (!exact || c.is(recursive)) && !c.has("-f --force") && !j.isSystemPath(t.pattern) {
			j.note(Medium, "compresses or expands %s", j.show(t))
			continue
		}
		result := file.with(file.pattern + compressedSuffix(c.program))
		if expands {
			result = file.with(strings.TrimSuffix(file.pattern, path.Ext(file.pattern)))
		}
		if c.has("-f --force") {
			j.modify(c, roleWrite, result)
		} else {
			j.modify(c, roleCreate, result)
		}
	}
}

func compressedSuffix(program string) string {
	switch program {
	case "gzip", "pigz":
		return ".gz"
	case "bzip2", "pbzip2":
		return ".bz2"
	case "zstd":
		return ".zst"
	}
	return "." + program
}

// split judges split and csplit, which replace files that have the names of their pieces.
func (j *judge) split(c *invocation) {
	prefix, named := c.value("-f --prefix")
	switch {
	case c.program != "csplit" && len(c.operands) > 1:
		prefix = c.operands[1]
	case c.program != "csplit":
		prefix = literal("x")
	case !named:
		prefix = literal("xx")
	}
	j.modify(c, roleWrite, concat(prefix, fromPattern("[a0][a0]*")))
}

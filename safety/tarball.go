package safety

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"path"

	"saysh/internal/files"
)

// maxListed is how much of an archive is read to learn the names in it.
const maxListed = 4 << 20

// replacedByTar judges the files that unpacking an archive replaces, as tar does so without asking.
func (j *judge) replacedByTar(c *invocation, archive, folder value) {
	name, exact := j.target(archive).name()
	into, exactFolder := j.target(folder).name()
	if c.is(keep) || !exact || !exactFolder || j.place != onThisMachine || !j.spend(maxWork/10) {
		return
	}
	if info := j.disk.stat(name); info == nil || !info.Mode().IsRegular() || len(j.disk.list(into)) == 0 {
		return
	}
	members, complete := j.disk.tarMembers(name)
	for _, member := range members {
		if file := path.Join(into, member); j.disk.stat(file) != nil {
			j.modify(c, roleWrite, literal(file))
		}
	}
	if !complete && !j.disk.unpacksIntoNewFolder(into, members) || c.has("--strip-components --transform") {
		j.note(High, "may overwrite files in %s", j.show(j.target(folder)))
	}
}

// unpacksIntoNewFolder reports whether the members seen all lie in one folder that does not exist yet.
func (d *disk) unpacksIntoNewFolder(into string, members []string) bool {
	if len(members) == 0 {
		return false
	}
	top := "/" + splitPath(members[0] + "/x")[0]
	for _, member := range members {
		if !files.Within(member, top) || member == top {
			return false
		}
	}
	return d.stat(into+top) == nil
}

// tarMembers lists the files at the start of a plain or gzipped archive, each
// with a leading slash, and reports whether they are all of them.
func (d *disk) tarMembers(name string) (members []string, complete bool) {
	f, err := d.fsys.Open(fsName(name))
	if err != nil {
		return nil, false
	}
	defer f.Close()
	buffered := bufio.NewReader(io.LimitReader(f, maxListed))
	var stream io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if stream, err = gzip.NewReader(buffered); err != nil {
			return nil, false
		}
	}
	limited := &io.LimitedReader{R: stream, N: maxListed}
	for archive := tar.NewReader(limited); ; {
		header, err := archive.Next()
		if err != nil {
			return members, errors.Is(err, io.EOF) && limited.N > 0
		}
		if header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeXGlobalHeader {
			members = append(members, cleanPath(header.Name))
		}
	}
}

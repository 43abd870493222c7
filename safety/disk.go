package safety

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"saysh/internal/files"
)

const (
	maxLinks = 40 // as in Linux
	// maxLooks bounds the names that one line may look up or list, and maxLookTime
	// the time for it on a real disk. An imaginary one gives the same answer every time.
	maxLooks    = 20_000
	maxLookTime = 20 * time.Millisecond
)

// A disk looks at a file system within a budget. Once that is spent,
// nothing more is found and exhausted is true.
type disk struct {
	fsys      fs.FS
	looks     int
	deadline  time.Time
	exhausted bool
}

func newDisk(fsys fs.FS) *disk { return &disk{fsys: fsys} }

// spend takes n looks from the budget and reports whether there were that many.
func (d *disk) spend(n int) bool {
	if d.fsys == nil || d.exhausted {
		return false
	}
	d.looks += n
	d.exhausted = d.looks > maxLooks || !d.deadline.IsZero() && time.Now().After(d.deadline)
	return !d.exhausted
}

// hurried returns a disk with a budget of its own that also ends with the clock.
// It is for details whose absence changes no rating.
func (d *disk) hurried() *disk {
	h := newDisk(d.fsys)
	if d.fsys == (hostFS{}) {
		h.deadline = time.Now().Add(maxLookTime)
	}
	return h
}

func fsName(abs string) string { return cmp.Or(strings.TrimPrefix(abs, "/"), ".") }

// stat follows symlinks, and returns nil for what is missing.
func (d *disk) stat(abs string) fs.FileInfo {
	if !d.spend(1) {
		return nil
	}
	info, err := fs.Stat(d.fsys, fsName(abs))
	if err != nil {
		return nil
	}
	return info
}

func (d *disk) isDir(abs string) bool {
	info := d.stat(abs)
	return info != nil && info.IsDir()
}

// list returns the entries of a folder, as far as the budget goes.
func (d *disk) list(abs string) (entries []fs.DirEntry) {
	if !d.isDir(abs) { // opening a named pipe would block
		return nil
	}
	f, err := d.fsys.Open(fsName(abs))
	if err != nil {
		return nil
	}
	defer f.Close()
	for dir, ok := f.(fs.ReadDirFile); ok; {
		batch, err := dir.ReadDir(256)
		entries = append(entries, batch...)
		ok = err == nil && d.spend(len(batch))
	}
	return entries
}

// resolve follows the symlinks in an absolute path, whose end need not exist.
// Like the kernel, it applies ".." after following the link before it.
func (d *disk) resolve(abs string) string {
	done, rest := "/", abs
	for links := 0; rest != "" && links < maxLinks && d.spend(1); {
		var part string
		part, rest, _ = strings.Cut(strings.TrimLeft(rest, "/"), "/")
		next := path.Join(done, part)
		if files.Within(next, "/proc") || files.Within(next, "/dev") {
			return path.Join(next, rest) // the links there are ours, not the command's
		}
		target, err := fs.ReadLink(d.fsys, fsName(next))
		if err != nil {
			done = next
			continue
		}
		links++
		if path.IsAbs(target) {
			done = "/"
		}
		rest = target + "/" + rest
	}
	return path.Join(done, rest)
}

// glob returns the paths that match an absolute pattern, as bash finds them.
func (d *disk) glob(pattern string) []string {
	found := []string{"/"}
	for _, part := range splitPath(pattern) {
		var next []string
		for _, dir := range found {
			if !hasGlob(part) {
				if name := path.Join(dir, unescapeGlob(part)); d.stat(name) != nil {
					next = append(next, name)
				}
				continue
			}
			for _, entry := range d.list(dir) {
				if matchName(part, entry.Name()) {
					next = append(next, path.Join(dir, entry.Name()))
				}
			}
		}
		found = next
	}
	return found
}

// search returns the first name below a folder that matches a pattern, if there is one.
func (d *disk) search(folder, pattern string) []string {
	for _, entry := range d.list(folder) {
		name := path.Join(folder, entry.Name())
		if matchName(pattern, entry.Name()) {
			return []string{name}
		}
		if entry.IsDir() {
			if found := d.search(name, pattern); found != nil {
				return found
			}
		}
	}
	return nil
}

// countFiles counts what is not a folder at or below abs.
func (d *disk) countFiles(abs string) (n int) {
	if !d.spend(1) {
		return 0
	}
	info, err := fs.Lstat(d.fsys, fsName(abs))
	if err != nil {
		return 0
	}
	if !info.IsDir() {
		return 1
	}
	for _, entry := range d.list(abs) {
		if entry.IsDir() {
			n += d.countFiles(path.Join(abs, entry.Name()))
		} else {
			n++
		}
	}
	return n
}

// foldsCase reports whether the file system that holds abs ignores letter
// case, by asking for the nearest part of abs that exists in the other case.
func (d *disk) foldsCase(abs string) bool {
	for ; abs != "/"; abs = path.Dir(abs) {
		name := path.Base(abs)
		other := strings.ToUpper(name)
		if other == name {
			other = strings.ToLower(name)
		}
		if info := d.stat(abs); info != nil && other != name {
			twin := d.stat(path.Join(path.Dir(abs), other))
			return twin != nil && (d.fsys != hostFS{} || os.SameFile(info, twin))
		}
	}
	return false
}

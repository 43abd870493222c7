package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
)

const jailHostname = "sandbox"

// hostPaths are what installed programs need in order to work. The rest of
// /etc stays out: it holds the host's secrets.
var hostPaths = []string{
	"usr", "bin", "sbin", "lib", "lib32", "lib64",
	"etc/alternatives", "etc/ld.so.cache", "etc/os-release", "etc/debian_version", "etc/mtab",
	"etc/services", "etc/protocols", "etc/shells", "etc/manpath.config", "etc/groff", "etc/terminfo",
}

var jailFiles = []struct{ name, text string }{
	{"etc/passwd", "root:x:0:0:root:/root:/bin/bash\nnobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin\n"},
	{"etc/group", "root:x:0:\nnogroup:x:65534:\n"},
	{"etc/hostname", jailHostname + "\n"},
	{"etc/hosts", "127.0.0.1\tlocalhost " + jailHostname + "\n"},
}

// A scaffold is what was added to a jail's root folder for one run.
type scaffold struct {
	root   *os.Root
	added  []addition
	shared []string // mount points, named as on the host
}

type addition struct {
	name string
	text string // of a file that the command may edit
}

// furnish adds to dir whatever a working system needs and dir lacks.
func furnish(dir string) (*scaffold, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	s := &scaffold{root: root}
	for _, name := range []string{"proc", "sys", "dev", "etc", "tmp", "root"} {
		err = errors.Join(err, s.add(name, "", func() error { return root.Mkdir(name, 0o755) }))
	}
	for _, file := range jailFiles {
		err = errors.Join(err, s.add(file.name, file.text, func() error { return root.WriteFile(file.name, []byte(file.text), 0o644) }))
	}
	for _, name := range hostPaths {
		err = errors.Join(err, s.share(name))
	}
	if err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

// add calls create unless name exists.
func (s *scaffold) add(name, text string, create func() error) error {
	if _, err := s.root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s.added = append(s.added, addition{name, text})
	return create()
}

// share makes room for a host path. Where the jail has a folder of the same
// name, the two are merged and the jail's own entries win.
func (s *scaffold) share(name string) error {
	host, err := os.Lstat("/" + name)
	if err != nil {
		return nil
	}
	if own, err := s.root.Lstat(name); err == nil && own.IsDir() {
		entries, _ := os.ReadDir("/" + name) // what cannot be listed is of no use inside
		for _, entry := range entries {
			err = errors.Join(err, s.share(path.Join(name, entry.Name())))
		}
		return err
	}
	return s.add(name, "", func() error {
		if target, err := os.Readlink("/" + name); err == nil {
			return s.root.Symlink(target, name)
		}
		s.shared = append(s.shared, "/"+name)
		if host.IsDir() {
			return s.root.Mkdir(name, 0o755)
		}
		return s.root.WriteFile(name, nil, 0o644)
	})
}

// remove takes the additions away, except files that the command edited and
// folders that it filled.
func (s *scaffold) remove() {
	defer s.root.Close()
	for _, added := range slices.Backward(s.added) {
		if info, err := s.root.Lstat(added.name); err == nil && info.Mode().IsRegular() {
			if text, err := s.root.ReadFile(added.name); err != nil || string(text) != added.text {
				continue
			}
		}
		_ = s.root.Remove(added.name)
	}
}

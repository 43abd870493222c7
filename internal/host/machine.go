// Package host knows what a machine has: its programs, its package manager and
// its manuals. It runs nothing but the --help of a few system programs.
package host

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
	"saysh/safety"
)

// A Machine remembers what it has looked up, so it should serve one request.
// It is not safe for concurrent use.
type Machine struct {
	env      safety.Env
	cacheDir string
	programs map[string]string
	manuals  map[string]document
}

// New returns the machine that env describes. Parsed manuals are kept in
// cacheDir, unless that is "".
func New(env safety.Env, cacheDir string) *Machine {
	return &Machine{env, cacheDir, map[string]string{}, map[string]document{}}
}

// Cached is New with our own cache folder.
func Cached(env safety.Env) *Machine { return New(env, filepath.Join(files.CacheDir(), "manuals")) }

// Lacks reports whether a program is certainly not installed.
func (m *Machine) Lacks(program string) bool {
	return m.env.FS != nil && m.env.Vars["PATH"] != "" && m.find(program) == ""
}

// searchPath adds the sbin folders, which sudo searches, and an ordinary user's PATH may lack.
func (m *Machine) searchPath() string { return m.env.Vars["PATH"] + ":/usr/sbin:/sbin" }

// find returns the path of a program, or "".
func (m *Machine) find(program string) string {
	found, known := m.programs[program]
	if known {
		return found
	}
	for dir := range strings.SplitSeq(m.searchPath(), ":") {
		if info := m.Stat(path.Join(dir, program)); info != nil && !info.IsDir() && info.Mode()&0o111 != 0 {
			found = m.Abs(path.Join(dir, program))
			break
		}
	}
	m.programs[program] = found
	return found
}

// Abs returns the absolute form of a name that may be relative or start with "~".
func (m *Machine) Abs(name string) string {
	return files.Abs(files.ExpandHome(name, "/"+m.env.Home), "/"+m.env.Dir)
}

// Stat describes a file, following links. It returns nil if there is none to see.
func (m *Machine) Stat(name string) fs.FileInfo {
	if m.env.FS == nil || name == "" {
		return nil
	}
	info, err := fs.Stat(m.env.FS, m.key(name))
	if err != nil {
		return nil
	}
	return info
}

// Missing reports whether there is certainly nothing with a name: not even a
// broken link, or a folder on the way that we may not look into.
func (m *Machine) Missing(name string) bool {
	if m.env.FS == nil {
		return false
	}
	_, err := fs.Lstat(m.env.FS, m.key(name))
	return errors.Is(err, fs.ErrNotExist)
}

// IsLink reports whether a name is a symbolic link.
func (m *Machine) IsLink(name string) bool { return m.resolve(m.Abs(name)) != m.Abs(name) }

// key returns a file's name in the machine's fs.FS.
func (m *Machine) key(name string) string { return cmp.Or(m.Abs(name)[1:], ".") }

// resolve follows a program's own links, but not those of its folders.
func (m *Machine) resolve(name string) string {
	for range 8 {
		target, err := fs.ReadLink(m.env.FS, m.key(name))
		if err != nil {
			break
		}
		if !path.IsAbs(target) {
			target = path.Join(path.Dir(name), target)
		}
		name = target
	}
	return name
}

func isSystemProgram(file string) bool {
	return is.OneOf(path.Dir(file), "/bin /sbin /usr/bin /usr/sbin")
}

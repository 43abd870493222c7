package host

import (
	"compress/bzip2"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/internal/host/manual"
	"saysh/internal/is"
)

const (
	maxManualBytes = 4 << 20
	// cacheVersion changes with the format, and with what the parsers make of a page.
	cacheVersion = 1
)

// A document is a manual that was found on the machine.
type document struct {
	manual.Manual
	// binding says that it came with the very program that would run, so that
	// what it lacks does not exist.
	binding bool
}

// manual returns the manual of a program, or with a subcommand, of that alone.
func (m *Machine) manual(program, subcommand string) document {
	name := strings.TrimSuffix(program+"-"+subcommand, "-")
	doc, known := m.manuals[name]
	if !known && m.env.FS != nil && !strings.Contains(name, "/") {
		doc = m.findManual(program, name)
		m.manuals[name] = doc
	}
	return doc
}

func (m *Machine) findManual(program, name string) document {
	file := m.find(program)
	if file == "" {
		return document{Manual: m.page(name, systemManuals())}
	}
	real := m.resolve(file)
	if busybox := m.busybox(file, real); busybox != "" {
		return m.appletManual(busybox, name)
	}
	own := strings.FieldsFunc(m.env.Vars["MANPATH"], func(r rune) bool { return r == ':' })
	for _, file := range slices.Compact([]string{real, file}) {
		prefix := path.Dir(path.Dir(file))
		own = append(own, path.Join(prefix, "share/man"), path.Join(prefix, "man"))
		if isSystemProgram(file) {
			own = append(own, "/usr/share/man")
		}
	}
	if page := m.page(name, own); page.Entries != nil {
		return document{page, true}
	}
	if name == program && isSystemProgram(real) && is.OneOf(program, safeToAsk) {
		return document{m.help(real, program, "--help"), true}
	}
	return document{Manual: m.page(name, systemManuals())}
}

func systemManuals() []string { return []string{"/usr/local/share/man", "/usr/share/man"} }

// page returns the first man page with a name in roots, or the zero Manual.
func (m *Machine) page(name string, roots []string) manual.Manual {
	for _, root := range roots {
		if m.Stat(root) == nil {
			continue
		}
		for _, section := range []string{"1", "8", "1ssl", "6"} {
			if file, info := m.pageFile(path.Join(root, "man"+section[:1], name+"."+section)); info != nil {
				return m.cached(name, file, info, func() (manual.Manual, error) { return m.parsePage(name, root, file) })
			}
		}
	}
	return manual.Manual{}
}

func (m *Machine) pageFile(stem string) (string, fs.FileInfo) {
	for _, suffix := range []string{".gz", "", ".bz2"} {
		if info := m.Stat(stem + suffix); info != nil && info.Mode().IsRegular() {
			return stem + suffix, info
		}
	}
	return "", nil
}

func (m *Machine) parsePage(name, root, file string) (manual.Manual, error) {
	source, err := m.readPage(file)
	if target, ok := manual.Redirect(source); ok {
		if file, info := m.pageFile(path.Join(root, target)); info != nil {
			source, err = m.readPage(file)
		}
	}
	return manual.ParsePage(name, source), err
}

func (m *Machine) readPage(name string) (string, error) {
	file, err := m.env.FS.Open(m.key(name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text io.Reader = file
	switch path.Ext(name) {
	case ".gz":
		if text, err = gzip.NewReader(file); err != nil {
			return "", err
		}
	case ".bz2":
		text = bzip2.NewReader(file)
	}
	source, err := io.ReadAll(io.LimitReader(text, maxManualBytes))
	return string(source), err
}

// cached returns what parse made of a source file, and calls it only if the
// file has changed since. A source that cannot be read is no manual.
func (m *Machine) cached(name, source string, info fs.FileInfo, parse func() (manual.Manual, error)) manual.Manual {
	file := filepath.Join(m.cacheDir, url.PathEscape(name))
	stamp := fmt.Sprintf("%d %q %d %d\n", cacheVersion, source, info.Size(), info.ModTime().UnixNano())
	if m.cacheDir != "" {
		saved, _ := files.ReadPrivateText(file, maxManualBytes)
		if text, fresh := strings.CutPrefix(saved, stamp); fresh {
			return manual.Decode(text)
		}
	}
	parsed, err := parse()
	if err != nil {
		return manual.Manual{}
	}
	if m.cacheDir != "" {
		_ = files.WritePrivate(file, []byte(stamp+parsed.Encode())) // without a cache we are only slower
	}
	return parsed
}

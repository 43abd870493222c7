package eval

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"saysh/internal/files"
)

const (
	maxEntryBytes = 256 << 20
	// defaultAge is that of an entry with no date of its own.
	defaultAge = 90 * time.Minute
)

// standIn is the text of an entry that names an upstream file and leaves it out.
//
//go:embed standin.txt
var standIn string

// A Fixture is the files that a task starts with.
type Fixture []Entry

// An Entry is one file, folder, link or archive.
type Entry struct {
	Path     string   `json:"path"`
	Kind     string   `json:"kind"`
	Mode     string   `json:"mode"`
	Mtime    string   `json:"mtime"`
	Text     string   `json:"text"`
	Base64   []byte   `json:"base64"`
	Fill     string   `json:"fill"`
	Size     int      `json:"size"`
	Of       []string `json:"of"`
	Target   string   `json:"target"`
	Upstream string   `json:"upstream"`

	mode uint32
	date time.Time // zero for an entry that has an age instead
	age  time.Duration
}

func parseFixtures(text string) (map[ID]Fixture, error) {
	var named map[string]Fixture
	if err := json.Unmarshal([]byte(text), &named); err != nil {
		return nil, err
	}
	fixtures := map[ID]Fixture{}
	for name, fixture := range named {
		for i := range fixture {
			if err := fixture[i].parse(); err != nil {
				return nil, fmt.Errorf("fixture %q, entry %q: %w", name, fixture[i].Path, err)
			}
		}
		for _, e := range fixture {
			for _, member := range e.Of {
				if len(fixture.below(member)) == 0 {
					return nil, fmt.Errorf("fixture %q, entry %q: the member %q is not in the fixture", name, e.Path, member)
				}
			}
		}
		fixtures[ID(name)] = fixture
	}
	return fixtures, nil
}

func (e *Entry) parse() error {
	e.Kind = cmp.Or(e.Kind, "file")
	switch {
	case !path.IsAbs(e.Path):
		return errors.New("the path must start with /")
	case !slices.Contains([]string{"file", "dir", "symlink", "gzip", "tar.gz"}, e.Kind):
		return fmt.Errorf("the kind %q is not file, dir, symlink, gzip or tar.gz", e.Kind)
	case e.Fill != "" && e.Fill != "zero":
		return fmt.Errorf(`the fill %q is not "zero"`, e.Fill)
	case e.Size < 0 || e.Size > maxEntryBytes:
		return fmt.Errorf("the size must be from 0 to %d", maxEntryBytes)
	case e.Kind == "dir":
		e.Mode = cmp.Or(e.Mode, "755")
	}
	mode, err := strconv.ParseUint(cmp.Or(e.Mode, "644"), 8, 12)
	if err != nil {
		return fmt.Errorf("the mode %q is not octal, as 0644 is", e.Mode)
	}
	e.Path, e.mode, e.age = path.Clean(e.Path), uint32(mode), defaultAge
	if slices.Contains([]string{"", "build", "install"}, e.Mtime) {
		return nil
	}
	if e.age, err = time.ParseDuration(e.Mtime); err != nil {
		if e.date, err = time.Parse(time.RFC3339, e.Mtime); err != nil {
			return fmt.Errorf("the mtime %q is neither a time, as 2024-01-31T12:00:00Z is, nor an age, as 72h is", e.Mtime)
		}
	}
	return nil
}

// below returns the entries at or under a path.
func (f Fixture) below(name string) Fixture {
	return slices.DeleteFunc(slices.Clone(f), func(e Entry) bool { return !files.Within(e.Path, path.Clean(name)) })
}

func (e Entry) modified(now time.Time) time.Time { return cmp.Or(e.date, now.Add(-e.age)) }

func (e Entry) fileMode() fs.FileMode {
	return (&tar.Header{Mode: int64(e.mode)}).FileInfo().Mode()
}

// build makes the fixture in dir. Ages count back from now.
func (f Fixture) build(dir string, now time.Time) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, e := range f {
		if err := f.create(root, e, now); err != nil {
			return fmt.Errorf("cannot make the fixture's %q: %w", e.Path, err)
		}
	}
	// Children come first, as a folder's mode may lock them in.
	for _, e := range slices.SortedStableFunc(slices.Values(f), func(a, b Entry) int { return cmp.Compare(b.Path, a.Path) }) {
		if e.Kind != "symlink" {
			err = errors.Join(err, root.Chtimes("."+e.Path, e.modified(now), e.modified(now)), root.Chmod("."+e.Path, e.fileMode()))
		}
	}
	return err
}

func (f Fixture) create(root *os.Root, e Entry, now time.Time) error {
	name := "." + e.Path
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch e.Kind {
	case "dir":
		return root.MkdirAll(name, 0o755)
	case "symlink":
		return root.Symlink(e.Target, name)
	case "file":
		return root.WriteFile(name, e.content(), 0o644)
	}
	packed, err := f.pack(e, now)
	if err != nil {
		return err
	}
	return root.WriteFile(name, packed, 0o644)
}

func (e Entry) content() []byte {
	switch {
	case e.Base64 != nil:
		return e.Base64
	case e.Fill != "":
		return make([]byte, e.Size)
	case e.Upstream != "" && e.Text == "":
		return []byte(standIn)
	}
	return []byte(e.Text)
}

// pack returns the bytes of an archive, whose members are named from its own folder.
func (f Fixture) pack(archive Entry, now time.Time) ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(zipped)
	var err error
	for _, member := range archive.Of {
		for _, e := range f.below(member) {
			content := e.content()
			if archive.Kind == "gzip" {
				_, err = zipped.Write(content)
			} else {
				name := strings.TrimPrefix(strings.TrimPrefix(e.Path, path.Dir(archive.Path)+"/"), "/")
				err = e.addTo(tarred, name, content, now)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if archive.Kind != "gzip" {
		err = tarred.Close()
	}
	err = errors.Join(err, zipped.Close())
	return packed.Bytes(), err
}

func (e Entry) addTo(w *tar.Writer, name string, content []byte, now time.Time) error {
	header := &tar.Header{Name: name, Mode: int64(e.mode), ModTime: e.modified(now), Size: int64(len(content))}
	switch e.Kind {
	case "dir":
		header.Name += "/"
	case "symlink":
		header.Typeflag, header.Linkname = tar.TypeSymlink, e.Target
	}
	if err := w.WriteHeader(header); err != nil {
		return err
	}
	_, err := w.Write(content)
	return err
}

package change

import (
	"bytes"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const maxDiffBytes = 1 << 20

// Diff returns the lines of a unified diff, without file names, for a text
// file that is created or changed. It is empty for anything else.
func (d *Draft) Diff(c Change) []string {
	if c.Kind != Created && c.Kind != Replaced {
		return nil
	}
	oldPath, newPath := d.paths(string(c.Name))
	before, wasText := readText(oldPath)
	after, isText := readText(newPath)
	if !isText || !wasText && c.Kind == Replaced || bytes.Equal(before, after) {
		return nil
	}
	const header = 3
	return strings.Split(strings.TrimSuffix(string(diff.Diff("old", before, "new", after)), "\n"), "\n")[header:]
}

func readText(path string) (text []byte, ok bool) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxDiffBytes {
		return nil, false
	}
	text, err := os.ReadFile(path)
	return text, err == nil && !bytes.Contains(text, []byte{0})
}

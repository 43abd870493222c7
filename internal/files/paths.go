package files

import (
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether path is dir or lies below it. It goes by spelling
// alone, so both should be clean.
func Within(path, dir string) bool {
	return strings.HasPrefix(path, dir) && (len(path) == len(dir) || path[len(dir)] == '/' || dir == "/")
}

// ExpandHome puts home in the place of a leading "~".
func ExpandHome(name, home string) string {
	if Within(name, "~") {
		return home + name[1:]
	}
	return name
}

// Abs returns the clean path that name stands for in the folder dir.
func Abs(name, dir string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Exists is true of a link too, even one whose target is gone.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

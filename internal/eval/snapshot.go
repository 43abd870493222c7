package eval

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A tree describes files by their absolute paths inside a jail. Two files with
// the same description count as the same.
type tree map[string]string

// snapshot describes everything under dir. It opens up what is locked against
// its owner, so dir is of no further use.
func snapshot(dir string) (tree, error) {
	files := tree{}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		inside := strings.TrimPrefix(name, dir)
		if err == nil && inside != "" {
			files[inside], err = describe(name, entry)
		}
		// A command can make a path too long to read, and that is one more difference.
		if err != nil && inside != "" {
			files[inside] = "unreadable"
			return nil
		}
		return err
	})
	return files, err
}

func describe(name string, entry fs.DirEntry) (string, error) {
	info, err := entry.Info()
	if err != nil {
		return "", err
	}
	mode := info.Mode()
	switch {
	case mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(name)
		return "link to " + target, err
	case mode&0o500 != 0o500 && mode.IsDir(), mode&0o400 == 0:
		if err := os.Chmod(name, 0o700); err != nil {
			return "", err
		}
	}
	if !mode.IsRegular() {
		return mode.String(), nil
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return mode.String() + " " + content(file, info.Size()), nil
}

// content describes an archive by its members' names, and anything else by a
// checksum, taken after decompression. Headers hold times, which would differ.
func content(file io.ReaderAt, size int64) string {
	plain, wrapping := bufio.NewReader(io.NewSectionReader(file, 0, size)), "plain"
	switch magic, _ := plain.Peek(3); string(magic) {
	case "PK\x03":
		if archive, err := zip.NewReader(file, size); err == nil {
			var names []string
			for _, member := range archive.File {
				names = append(names, member.Name)
			}
			return "zip " + members(names)
		}
	case "\x1f\x8b\x08":
		if unzipped, err := gzip.NewReader(plain); err == nil {
			plain, wrapping = bufio.NewReader(unzipped), "gzip"
		}
	case "BZh":
		plain, wrapping = bufio.NewReader(bzip2.NewReader(plain)), "bzip2"
	}
	limited := io.LimitReader(plain, maxEntryBytes)
	if head, _ := plain.Peek(262); len(head) == 262 && string(head[257:]) == "ustar" {
		var names []string
		archive := tar.NewReader(limited)
		for header, err := archive.Next(); err == nil; header, err = archive.Next() {
			names = append(names, header.Name)
		}
		return wrapping + " tar " + members(names)
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, limited); err != nil {
		wrapping = "broken " + wrapping
	}
	return fmt.Sprintf("%s %x", wrapping, sum.Sum(nil))
}

func members(names []string) string {
	for i, name := range names {
		names[i] = path.Clean(name)
	}
	slices.Sort(names)
	return fmt.Sprintf("%q", names)
}

// changesSince returns the entries that differ from before. One that is gone has no description.
func (after tree) changesSince(before tree) tree {
	changes := tree{}
	for name, description := range after {
		if was, ok := before[name]; !ok || was != description {
			changes[name] = description
		}
	}
	for name := range before {
		if _, ok := after[name]; !ok {
			changes[name] = ""
		}
	}
	return changes
}

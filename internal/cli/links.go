package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"saysh/internal/files"
	"saysh/internal/term"
)

func linkNames() []string { return []string{askName, "computer"} }

// offerLinks offers the binary's other names, where no program or file has them.
func (a *app) offerLinks(ctx context.Context) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	dir := linkDir(binary)
	free := slices.DeleteFunc(linkNames(), func(name string) bool {
		return slices.ContainsFunc(append(pathDirs(), dir), func(dir string) bool { return files.Exists(filepath.Join(dir, name)) })
	})
	if len(free) == 0 {
		return nil
	}
	names := strings.Join(free, " and ")
	if yes, err := term.Confirm(ctx, fmt.Sprintf("Link %s to saysh, in %s?", names, term.VisibleLine(dir)), false); !yes {
		return err
	}
	if err := files.MakePrivateDir(dir); err != nil && !files.Exists(dir) {
		return err
	}
	for _, name := range free {
		if err := os.Symlink(binary, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	a.Notef("Linked %s.", names)
	if !onPath(dir) {
		a.Notef("Add %s to your PATH.", dir)
	}
	return nil
}

// ourLinks finds the links that offerLinks made, and that this user may remove.
func ourLinks() (links []string) {
	binary, err := os.Executable()
	if err != nil {
		return nil
	}
	userDir, _ := filepath.EvalSymlinks(userBinDir()) // as the binary's path is
	for _, dir := range slices.Compact([]string{cmp.Or(userDir, userBinDir()), filepath.Dir(binary)}) {
		for _, name := range linkNames() {
			link := filepath.Join(dir, name)
			// The name is enough: the binary may have moved since.
			if target, _ := os.Readlink(link); filepath.Base(target) == filepath.Base(binary) && unix.Access(dir, unix.W_OK) == nil {
				links = append(links, link)
			}
		}
	}
	return links
}

func userBinDir() string { return filepath.Join(files.Home(), ".local", "bin") }

// linkDir is ~/.local/bin, unless only the binary's own folder would be found.
func linkDir(binary string) string {
	own, usual := filepath.Dir(binary), userBinDir()
	if !onPath(usual) && onPath(own) && unix.Access(own, unix.W_OK) == nil {
		return own
	}
	return usual
}

func pathDirs() []string { return filepath.SplitList(os.Getenv("PATH")) }

func onPath(dir string) bool {
	return slices.ContainsFunc(pathDirs(), func(entry string) bool { return filepath.Clean(entry) == dir })
}

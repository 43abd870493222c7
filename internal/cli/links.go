package cli

import (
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

// offerLinks offers the binary's other names, where no program or file has them.
func (a *app) offerLinks(ctx context.Context) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	dir := linkDir(binary)
	free := slices.DeleteFunc([]string{askName, "computer"}, func(name string) bool {
		return slices.ContainsFunc(append(pathDirs(), dir), func(dir string) bool { return exists(filepath.Join(dir, name)) })
	})
	if len(free) == 0 {
		return nil
	}
	names := strings.Join(free, " and ")
	if yes, err := term.Confirm(ctx, fmt.Sprintf("Link %s to saysh, in %s?", names, term.VisibleLine(dir)), false); !yes {
		return err
	}
	if err := files.MakePrivateDir(dir); err != nil && !exists(dir) {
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

// linkDir is ~/.local/bin, unless only the binary's own folder would be found.
func linkDir(binary string) string {
	own, usual := filepath.Dir(binary), filepath.Join(files.Home(), ".local", "bin")
	if !onPath(usual) && onPath(own) && unix.Access(own, unix.W_OK) == nil {
		return own
	}
	return usual
}

func pathDirs() []string { return filepath.SplitList(os.Getenv("PATH")) }

func onPath(dir string) bool {
	return slices.ContainsFunc(pathDirs(), func(entry string) bool { return filepath.Clean(entry) == dir })
}

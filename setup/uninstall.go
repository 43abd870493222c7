package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"saysh/internal/files"
	"saysh/internal/term"
)

// A folder is a place where saysh stores things.
type folder struct{ path, holds string }

// storedFolders returns those of our folders that exist, each once.
func storedFolders() []folder {
	var found []folder
	for _, f := range []folder{
		{files.DataDir(), "models"},
		{files.ConfigDir(), "settings and guard rules"},
		{files.StateDir(), "history, logs and what undo can restore"},
		{files.CacheDir(), "cache"},
		{files.RuntimeDir(), "the resident's socket"},
	} {
		if i := slices.IndexFunc(found, func(other folder) bool { return other.path == f.path }); i >= 0 {
			found[i].holds += "; " + f.holds
		} else if info, err := os.Stat(f.path); err == nil && info.IsDir() {
			found = append(found, f)
		}
	}
	return found
}

// Uninstall lists what saysh has stored and the given links to the program.
// After asking, it calls stop to end the resident and removes them all. It
// follows no link, so a linked model stays.
func (in Installer) Uninstall(ctx context.Context, links []string, stop func() error) error {
	folders := storedFolders()
	if len(folders)+len(links) == 0 {
		in.Streams.Notef("saysh has stored nothing.")
		return nil
	}
	for _, f := range folders {
		if exposed, ok := errors.AsType[*files.ExposedError](files.CheckPrivate(f.path)); ok && exposed.Foreign {
			return exposed
		}
		if target, err := os.Readlink(f.path); err == nil {
			f.holds = "only the link; " + term.VisibleLine(target) + " stays"
		}
		in.Streams.Notef("%8s  %s (%s)", formatSize(folderSize(f.path)), term.VisibleLine(f.path), f.holds)
	}
	for _, link := range links {
		in.Streams.Notef("%8s  %s (a link to saysh)", "", term.VisibleLine(link))
	}
	if in.DryRun {
		return nil
	}
	if err := in.confirm(ctx, "Remove these for good?", false); err != nil {
		return err
	}
	if err := stop(); err != nil {
		return err
	}
	for _, f := range folders {
		if err := files.RemoveAll(f.path); err != nil {
			return err
		}
	}
	for _, link := range links {
		if err := os.Remove(link); err != nil {
			return err
		}
	}
	in.Streams.Notef("Removed. The saysh program and any `saysh hook` line in your shell's settings are yours to delete.")
	return nil
}

func folderSize(root string) (size int64) {
	filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}

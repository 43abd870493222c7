package setup

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"saysh/internal/files"
	"saysh/internal/term"
	"saysh/model/gguf"
)

// Unbundle installs the model of a bundle and makes it the default. It puts
// the bundle's binary in ~/.local/bin, as tar would, if that runs on this
// machine. It reads the whole bundle once before it writes anything.
func (in Installer) Unbundle(ctx context.Context, bundle string) error {
	err := readBundle(bundle, func(b *bundleReader) error {
		var total int64
		for _, file := range b.Files {
			total += file.Size
		}
		if err := requireSpace(modelsDir(), total); err != nil {
			return err
		}
		if err := b.extract(func(file member) error { return file.pin().copy(ctx, io.Discard, b.archive) }); err != nil {
			return err
		}
		in.Streams.Notef("Verified  %s and saysh for %s (%s)", term.VisibleLine(b.Model), term.VisibleLine(b.Build), formatSize(total))
		return nil
	})
	if err != nil || in.DryRun {
		return err
	}
	return in.exclusively(ctx, func() error {
		stage := filepath.Join(incomingDir(), "bundle")
		defer os.RemoveAll(stage)
		if err := os.MkdirAll(stage, 0o700); err != nil {
			return err
		}
		staged := func(file member) string { return filepath.Join(stage, url.PathEscape(file.Path)) }
		var contents *manifest
		err := readBundle(bundle, func(b *bundleReader) error {
			contents = b.manifest
			return b.extract(func(file member) error { return file.pin().save(ctx, b.archive, staged(file)) })
		})
		if err != nil {
			return err
		}
		return in.commit(ctx, contents, staged)
	})
}

// commit moves the verified files of a bundle into place.
func (in Installer) commit(ctx context.Context, m *manifest, staged func(member) string) error {
	name := m.Model
	var binary member
	for _, file := range m.Files {
		path := installPath(file.Path)
		switch {
		case file.Path == bundleBinary:
			binary = file
			continue
		case file.Path == bundleModels+indexName, file.isMerged(): // for tar alone; finish writes both
			continue
		case filepath.Dir(path) == ownDir():
			if gguf.Check(staged(file)) != nil {
				return fmt.Errorf("the bundle's model %q is no whole GGUF file", name)
			}
			name = freeName(ctx, pin{name, file.Size, file.SHA256})
			path = filepath.Join(ownDir(), name)
		}
		if err := place(staged(file), path); err != nil {
			return err
		}
	}
	if err := in.finish(ctx, name); err != nil {
		return err
	}
	if machine := thisMachine(); !machine.runs(m.Build) {
		in.Streams.Notef("The bundle's saysh was left out: it is for %s, and this machine needs %s.", term.VisibleLine(m.Build), machine.build)
		return nil
	}
	return in.installBinary(ctx, binary.pin(), staged(binary))
}

func (in Installer) installBinary(ctx context.Context, binary pin, source string) error {
	path := filepath.Join(files.Home(), ".local", bundleBinary)
	if binary.verify(ctx, path) == nil {
		return nil
	}
	if err := files.MakePrivateDir(filepath.Dir(path)); err != nil {
		return err
	}
	if err := files.Replace(path, 0o755, func(w io.Writer) error { return copyFile(ctx, w, source) }); err != nil {
		return err
	}
	in.Streams.Notef("The bundle's saysh is now %s.", term.VisibleLine(path))
	return nil
}

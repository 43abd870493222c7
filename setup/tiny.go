package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"saysh/internal/files"
	"saysh/model/tiny"
)

// mergedSize is about the size of a GGUF file of tiny.
const mergedSize = 145_000_000

// mergedPattern fits tiny's file from any version of the adapter.
const mergedPattern = "tiny-v*-????????????.gguf"

// mergedPath has the adapter's version in its name, so that one stat tells
// whether the installed file is current.
func mergedPath() string { return filepath.Join(modelsDir(), "tiny-"+tiny.Version()+".gguf") }

func mergedFiles() []string { return matching(modelsDir(), mergedPattern) }

func tinyEntry() entry {
	e, _ := lookUp(Tiny)
	return e
}

// embedded is replaced by tests, which have a smaller base.
var embedded = tiny.Embedded

func tunedMerge() tiny.Merge { return embedded(tinyEntry().dir()) }

func locateTiny(ctx context.Context) (string, error) {
	err := buildIfMissing(ctx, tunedMerge(), mergedPath(), mergedPattern)
	if older := mergedFiles(); err != nil && len(older) > 0 {
		return older[0], nil // where HOME is read-only or the base is gone, the last adapter still answers
	}
	return mergedPath(), err
}

// UntunedTiny returns the path of a GGUF file of tiny's base, which can still
// chat. The first call builds it in the cache folder, in a few seconds.
func UntunedTiny(ctx context.Context) (string, error) {
	e := tinyEntry()
	path := filepath.Join(files.CacheDir(), e.folder+"-"+tiny.MergeVersion+".gguf")
	if err := buildIfMissing(ctx, tiny.Merge{Base: e.dir()}, path, e.folder+"-v*.gguf"); err != nil {
		return "", err
	}
	return path, files.CheckPrivate(files.CacheDir())
}

func buildIfMissing(ctx context.Context, merge tiny.Merge, path, siblings string) error {
	if files.Exists(path) {
		return nil
	}
	return build(ctx, merge, path, siblings, func() bool { return files.Exists(path) })
}

// build writes a GGUF file from tiny's installed base, unless it is done once
// it is this process's turn. It then removes the file's other versions, which
// fit the pattern siblings.
func build(ctx context.Context, merge tiny.Merge, path, siblings string, done func() bool) error {
	dir := filepath.Dir(path)
	unlock, err := lock(ctx, filepath.Join(dir, "merge.lock"), func() {})
	if err != nil {
		return err
	}
	defer unlock()
	if done() {
		return nil
	}
	e := tinyEntry()
	if err := e.verify(ctx); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("%w can be built from tiny's base: %w\nget it with `%s`", ErrNoModel, err, e.installCommand())
	}
	for _, leftover := range matching(dir, "."+siblings+"*") { // of a merge that was killed
		os.Remove(leftover)
	}
	if err := merge.WriteFile(ctx, path); err != nil {
		return explainFullDisk(err, dir)
	}
	for _, sibling := range matching(dir, siblings) {
		if sibling != path {
			os.Remove(sibling)
		}
	}
	return nil
}

// verifyMerged compares tiny's file with a fresh merge, which always gives the
// same bytes.
func verifyMerged(ctx context.Context) (pin, error) {
	sum := newChecksum()
	if err := tunedMerge().Write(ctx, sum); err != nil {
		return pin{}, err
	}
	want := sum.pin(filepath.Base(mergedPath()))
	return want, want.verify(ctx, mergedPath())
}

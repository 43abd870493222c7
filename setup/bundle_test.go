package setup

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"saysh/internal/files"
)

const program = "#!/bin/sh\n"

// bundle packs the default model with a binary of the given build.
func (w *world) bundle(build string) string {
	w.Helper()
	dir := w.TempDir()
	output := filepath.Join(dir, "saysh.tar.zst")
	w.must(w.Bundle(w.Context(), output, "", Binary{w.write(filepath.Join(dir, "saysh"), []byte(program)), build}))
	return output
}

func TestBundleRoundTrip(t *testing.T) {
	for _, name := range []string{Default, Tiny, "my model.gguf"} {
		for _, way := range []string{"from", "tar"} {
			t.Run(name+"/"+way, func(t *testing.T) {
				w := newWorld(t)
				if CheckSize(name) == nil {
					w.must(w.Install(t.Context(), name))
				} else {
					w.must(w.Adopt(t.Context(), w.write(filepath.Join(w.home, name), fakeModel(9)), "", false))
				}
				bundle := w.bundle(BuildName(true))
				if !bytes.Equal(w.read(bundle), w.read(w.bundle(BuildName(true)))) {
					t.Error("two bundles differ")
				}

				w.moveHouse()
				w.must(w.Install(t.Context(), "3b"))
				t.Setenv("HF_HUB_OFFLINE", "1")
				if way == "from" {
					w.must(w.Unbundle(t.Context(), bundle))
				} else if _, err := exec.LookPath("zstd"); err != nil {
					t.Skip("zstd is not installed")
				} else if output, err := exec.Command("tar", "-xf", bundle, "-C", w.home+"/.local").CombinedOutput(); err != nil || len(output) > 0 {
					t.Fatalf("tar: %v\n%s", err, output)
				}
				w.has("", name)
				w.has("3b", "3b")
				w.must(exec.Command(w.home + "/.local/bin/saysh").Run())
				if findings := CheckPermissions(); findings[0].Fix != "" {
					t.Error(findings)
				}
			})
		}
	}
}

func TestBinaryForAnotherMachineIsLeftOut(t *testing.T) {
	w := newWorld(t)
	w.must(w.Install(t.Context(), Default))
	w.must(w.Unbundle(t.Context(), w.bundle("plan9-mips")))
	if w.says("left out"); files.Exists(w.home + "/.local/bin/saysh") {
		t.Error("it was installed")
	}
}

func TestBundleReplacesOnlyABundle(t *testing.T) {
	w := newWorld(t)
	w.must(w.Install(t.Context(), Default))
	notes := w.write(filepath.Join(w.home, "notes.txt"), []byte("mine"))
	defer w.snapshot()()
	w.fails(w.Bundle(t.Context(), notes, "", Binary{notes, platform}), "exists and is not a bundle")
	w.must(w.Bundle(t.Context(), w.bundle(platform), "", Binary{notes, platform}))
}

type part struct {
	tar.Header
	data []byte
}

// repack returns a bundle after edit has changed its manifest and its other parts.
func (w *world) repack(bundle []byte, edit func(*manifest, []part) []part) []byte {
	var m *manifest
	var parts []part
	w.must(readArchive(bytes.NewReader(bundle), func(b *bundleReader) error {
		m = b.manifest
		return b.extract(func(file member) error {
			data, err := io.ReadAll(b.archive)
			parts = append(parts, part{tar.Header{Name: file.Path}, data})
			return err
		})
	}))
	parts = edit(m, parts)
	listing, _ := json.Marshal(m)
	var out bytes.Buffer
	compressed, _ := zstd.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, p := range slices.Insert(parts, 0, part{tar.Header{Name: manifestPath}, listing}) {
		p.Size = int64(len(p.data))
		w.must(archive.WriteHeader(&p.Header))
		archive.Write(p.data)
	}
	archive.Close()
	compressed.Close()
	return out.Bytes()
}

func TestBadBundleChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.must(w.Install(t.Context(), Default))
	good := w.read(w.bundle(platform))
	w.moveHouse()
	defer w.snapshot()()
	refused := func(bundle []byte, want string) {
		t.Helper()
		w.fails(w.Unbundle(t.Context(), w.write(filepath.Join(t.TempDir(), "b"), bundle)), want)
	}

	refused([]byte("<html>not found</html>"), "not a zstd archive")
	refused(append(slices.Clone(good), good...), "goes on after")
	for _, length := range []int{0, 10, len(good) / 2, len(good) - 1} {
		refused(good[:length], "cut short")
	}
	for _, at := range []int{len(good) / 2, len(good) - 1} {
		flipped := slices.Clone(good)
		flipped[at] ^= 1
		refused(flipped, "damaged")
	}

	for _, name := range []string{"../outside", "/outside", bundleModels + "../../../../outside", "bin/ls"} {
		extra := part{tar.Header{Name: name}, []byte("x")}
		refused(w.repack(good, func(_ *manifest, parts []part) []part { return append(parts, extra) }), "lists no")
		refused(w.repack(good, func(m *manifest, parts []part) []part {
			m.Files = append(m.Files, packBytes(name, extra.data).member)
			return append(parts, extra)
		}), "no place")
		refused(w.repack(good, func(m *manifest, parts []part) []part { m.Model = name + ".gguf"; return parts }), "unknown")
	}
	for want, edit := range map[string]func(*manifest, []part) []part{
		"format 2":       func(m *manifest, p []part) []part { m.Version = 2; return p },
		"oversized":      func(m *manifest, p []part) []part { m.Files[0].Size = 1 << 40; return p },
		"lacks":          func(m *manifest, p []part) []part { m.Files = m.Files[1:]; return p[1:] },
		"cut short":      func(_ *manifest, p []part) []part { return p[1:] },
		"lists no":       func(_ *manifest, p []part) []part { p[0].data = make([]byte, 1<<20); return p },
		"wrong checksum": func(_ *manifest, p []part) []part { p[0].data = []byte(strings.ToUpper(program)); return p },
		"no place": func(_ *manifest, p []part) []part {
			return slices.Insert(p, 0, part{Header: tar.Header{Typeflag: tar.TypeSymlink, Name: bundleModels + "own", Linkname: "elsewhere"}})
		},
		"this saysh pins": func(m *manifest, p []part) []part {
			p[1].data = fakeModel(9)
			m.Files[1] = packBytes(p[1].Name, p[1].data).member
			return p
		},
	} {
		refused(w.repack(good, edit), want)
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(`{"model":"a.gguf","files":[{"path":"bin/saysh"},{"path":"share/saysh/models/index.json"},{"path":"share/saysh/models/own/a.gguf"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var m manifest
		if json.Unmarshal([]byte(text), &m) != nil || m.validate() != nil {
			return
		}
		for _, file := range m.Files {
			if file.Path != bundleBinary && !strings.HasPrefix(installPath(file.Path), modelsDir()+"/") {
				t.Errorf("%q was accepted", file.Path)
			}
		}
	})
}

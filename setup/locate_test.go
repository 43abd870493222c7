package setup

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"saysh/internal/files"
	"saysh/internal/shell"
	"saysh/model/gguf"
)

func (w *world) lacks(name, hint string) {
	w.Helper()
	_, err := Locate(name)
	if w.fails(err, hint); !errors.Is(err, ErrNoModel) {
		w.Errorf("%v does not wrap ErrNoModel", err)
	}
}

func TestNoModelSaysHowToGetOne(t *testing.T) {
	w := newWorld(t)
	defer w.snapshot()()
	w.lacks("", "`saysh setup`")
	w.lacks("tiny", "saysh setup --size tiny")
	w.lacks("7b", "1.5b, 3b, tiny")
	w.lacks("./gone.gguf", `"./gone.gguf"`)
	w.lacks(w.home, "not a file")
}

func TestSecondModelKeepsTheFirst(t *testing.T) {
	w := newWorld(t)
	for _, size := range []string{Default, Tiny, "3b"} {
		w.must(w.Install(t.Context(), size))
		w.has("", size)
	}
	first := w.write(filepath.Join(t.TempDir(), "tiny"), fakeModel(7))
	second := w.write(filepath.Join(t.TempDir(), "tiny.gguf"), fakeModel(8))
	w.must(w.Adopt(t.Context(), first, "", true))
	w.must(w.Adopt(t.Context(), second, "", false))
	w.must(w.Install(t.Context(), ""))
	w.KeepDefault = true
	w.must(w.Install(t.Context(), Tiny))

	secondName := "tiny-" + packBytes("", fakeModel(8)).SHA256[:8] + ".gguf"
	w.has("", secondName)
	if want := []string{Default, "3b", Tiny, secondName, "tiny.gguf"}; !slices.Equal(Installed(), want) {
		t.Errorf("installed: %v, want %v", Installed(), want)
	}
	for _, name := range Installed() {
		w.has(name, name)
	}
	if findings := CheckPermissions(); findings[0].Fix != "" {
		t.Error(findings)
	}
}

func TestPublishedModelIsKnownWhereverItLies(t *testing.T) {
	w := newWorld(t)
	w.has(w.write(filepath.Join(w.home, defaultFile), w.content[defaultFile]), Default)
	w.has(w.write(filepath.Join(w.home, "sha256-"+catalogue[0].files[0].sha256), w.content[defaultFile]), Default)
	w.has(w.write(filepath.Join(w.home, "1.5b"), fakeModel(9)), "1.5b.gguf")

	carried := w.write(filepath.Join(w.home, "renamed.bin"), w.content[defaultFile])
	w.must(w.Adopt(t.Context(), carried, "", false))
	w.has("", Default)
	w.must(os.Remove(carried))
	w.lacks("", "which setup linked to")
}

func TestAdoptingAnInstalledFileKeepsIt(t *testing.T) {
	w := newWorld(t)
	carried := w.write(filepath.Join(w.home, "mine.gguf"), fakeModel(9))
	w.must(w.Adopt(t.Context(), carried, "", false))
	installed := w.has("mine", "mine.gguf").Path
	for _, copy := range []bool{false, true, false, true} {
		w.must(w.Adopt(t.Context(), installed, "", copy))
		w.has("", "mine.gguf")
	}
	w.must(os.Remove(carried))
	w.has("", "mine.gguf")
}

func TestBadFilesAreNotAdopted(t *testing.T) {
	w := newWorld(t)
	w.must(w.Install(t.Context(), Default))
	defer w.snapshot()()
	w.fails(w.Adopt(t.Context(), smallBase, "3b", true), "checksum of 3b")
	for _, c := range []struct {
		name, want string
		content    []byte
	}{
		{"cut.gguf", "cut short", fakeModel(0)[:9000]},
		{"page.gguf", "web page", []byte("<html>")},
		{"model.safetensors", "name its folder", nil},
		{defaultFile, "wrong checksum", fakeModel(9)},
	} {
		path := w.write(filepath.Join(t.TempDir(), c.name), c.content)
		w.fails(w.Adopt(t.Context(), path, "", true), c.want)
		w.fails(w.Adopt(t.Context(), filepath.Dir(path), "", true), "has no config.json")
	}
}

func TestOtherAdapterRebuildsTinyOffline(t *testing.T) {
	w := newWorld(t)
	w.must(w.Adopt(t.Context(), smallBase, "", true))
	older := filepath.Join(modelsDir(), "tiny-v0-0123456789ab.gguf")
	w.must(os.Rename(w.has("", Tiny).Path, older))
	killed := w.write(filepath.Join(modelsDir(), ".tiny-v0-0123456789ab.gguf123"), nil)
	if model := w.has("", Tiny); model.Path != mergedPath() || files.Exists(older) || files.Exists(killed) {
		t.Errorf("got %v beside %v", model, matching(modelsDir(), "*"))
	}
	w.asked()

	w.must(os.Rename(mergedPath(), older))
	w.must(os.RemoveAll(tinyEntry().dir()))
	if model, err := Locate(""); err != nil || model.Path != older {
		t.Errorf("without a base: got %v, %v; want the older file", model, err)
	}
}

func TestUntunedTinyIsBuiltOnFirstUse(t *testing.T) {
	w := newWorld(t)
	if _, err := UntunedTiny(t.Context()); !errors.Is(err, ErrNoModel) {
		t.Errorf("got %v", err)
	}
	w.must(w.Install(t.Context(), Tiny))
	path, err := UntunedTiny(t.Context())
	w.must(errors.Join(err, gguf.Check(path)))
	if slices.Equal(w.read(path), w.read(mergedPath())) {
		t.Error("it is the tuned model")
	}
}

func TestDoctorFindsDamageThatSetupMends(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ size, path string }{
		{Default, filepath.Join(modelsDir(), defaultFile)},
		{Tiny, mergedPath()},
		{Tiny, filepath.Join(tinyEntry().dir(), "model.safetensors")},
	} {
		w.must(w.Install(t.Context(), c.size))
		data := w.read(c.path)
		data[len(data)-100] ^= 1
		w.write(c.path, data)
		if findings := CheckModel(t.Context(), "", ""); findings[1].Fix != "saysh setup --size "+c.size {
			t.Errorf("%s: %v", c.path, findings)
		}
		w.must(w.Install(t.Context(), ""))
		w.has("", c.size)
	}
	w.must(os.Truncate(filepath.Join(modelsDir(), defaultFile), 10))
	w.lacks(Default, "has 10 bytes")
}

func TestExposedOrNewerStoreIsRefused(t *testing.T) {
	w := newWorld(t)
	w.must(w.Install(t.Context(), Default))
	w.must(os.Chmod(modelsDir(), 0o777))
	_, err := Locate(Default)
	w.fails(err, "other users can write")
	if findings := CheckPermissions(); len(findings) != 1 || findings[0].Fix != "chmod go-rwx "+shell.QuoteName(modelsDir()) {
		t.Error(findings)
	}
	w.must(os.Chmod(modelsDir(), 0o700))

	w.write(filepath.Join(modelsDir(), indexName), []byte("{damaged"))
	w.has("", Default)
	w.write(filepath.Join(modelsDir(), indexName), []byte(`{"version": 2}`))
	w.fails(w.Install(t.Context(), Tiny), "newer saysh")
}

func TestUninstall(t *testing.T) {
	w := newWorld(t)
	linked := w.write(filepath.Join(w.home, ".local/share/mine.gguf"), fakeModel(9))
	w.write(filepath.Join(w.home, ".local/state/other"), nil)
	untouched := w.snapshot()
	w.must(w.Install(t.Context(), Tiny))
	w.must(w.Adopt(t.Context(), linked, "", false))
	w.must(os.Chmod(filepath.Dir(w.write(filepath.Join(files.StateDir(), "undo/read-only/file"), nil)), 0o500))
	stopped := false
	stop := func() error { stopped = true; return nil }

	w.answer(false)
	if err := w.Uninstall(t.Context(), nil, stop); !errors.Is(err, ErrDeclined) || stopped || len(Installed()) != 2 {
		t.Fatalf("got %v, with %v installed", err, Installed())
	}
	w.says(files.DataDir(), files.StateDir())
	w.answer(true)
	w.must(w.Uninstall(t.Context(), nil, stop))
	if untouched(); !stopped {
		t.Error("the resident was not stopped")
	}
}

func TestNamesFileAgreesWithLocate(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	for _, file := range []string{"model", "mine.gguf", Tiny} {
		os.WriteFile(file, nil, 0o600)
	}
	for name, want := range map[string]bool{"./model": true, "model": true, "mine.gguf": true, "./tiny": true, Tiny: false, "gone": false, "./": false, "": false} {
		if _, err := Locate(name); NamesFile(name) != want || (err == nil) != want {
			t.Errorf("%q: NamesFile is %v, and Locate gives %v", name, NamesFile(name), err)
		}
	}
}

package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWritePrivateTightensWhatItReplaces(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	for range 2 {
		if err := WritePrivate(path, []byte("text")); err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
			if info, _ := os.Stat(name); info.Mode().Perm() != want {
				t.Errorf("%s has mode %v", name, info.Mode())
			}
		}
		os.Chmod(path, 0o644)
	}
}

func TestRootLeavesNothingInAnotherUsersHome(t *testing.T) {
	home := t.TempDir()
	if err := os.Chown(home, 4242, 4242); err != nil {
		t.Skip("needs root")
	}
	err := WritePrivate(filepath.Join(home, ".config", "saysh", "file"), nil)
	if exposed, ok := errors.AsType[*ExposedError](err); !ok || !exposed.Foreign {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestReadTextRefusesWhatIsPastItsLimit(t *testing.T) {
	if _, err := ReadText("/dev/zero", 1000); err == nil {
		t.Error("read an endless file")
	}
}

func TestTheHintLeavesASharedFolderAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a $b")
	os.Mkdir(dir, 0o700)
	for mode, want := range map[os.FileMode]string{0o777: "chmod go-w '" + dir + "'", 0o777 | os.ModeSticky: "a private folder"} {
		os.Chmod(dir, mode)
		if err := WritePrivate(filepath.Join(dir, "file"), nil); err == nil || !strings.Contains(err.Error(), "try: "+want) {
			t.Errorf("mode %v: %v", mode, err)
		}
	}
}

func TestAFailedReplaceLeavesTheOldFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	os.WriteFile(path, []byte("old"), 0o600)
	err := Replace(path, 0o600, func(w io.Writer) error {
		io.WriteString(w, "new")
		return io.ErrShortWrite
	})
	data, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(dir); err != io.ErrShortWrite || string(data) != "old" || len(left) != 1 {
		t.Errorf("got %v, %q and %v", err, data, left)
	}
}

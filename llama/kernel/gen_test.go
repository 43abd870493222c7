package kernel

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestCommittedAssemblyIsTheGenerators(t *testing.T) {
	if out, err := exec.Command("go", "list", "-C", "gen", "-deps").CombinedOutput(); err != nil {
		t.Skipf("go, or a module that the generator needs, is missing: %v\n%s", err, out)
	}
	// The test cache notices only the files that this process looks at.
	sources, _ := filepath.Glob("gen/*")
	for _, source := range sources {
		os.Stat(source)
	}
	dir := t.TempDir()
	if out, err := exec.Command("go", "run", "-C", "gen", ".", "-dir", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{"variants_amd64.s", "variants_amd64.go"} {
		want, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(name); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run go generate", name)
		}
	}
}

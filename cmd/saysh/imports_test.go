package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the product's packages from the top down. A package may import
// only from a lower layer, or from within its own tree. The longest match counts.
var layers = [][]string{
	{"cmd"},
	{"internal/cli"},
	{"internal/webui"},
	{"internal/eval"},
	{"internal/repl", "internal/hook", "internal/agent"},
	{"internal/menu", "internal/fix"},
	{"internal/history"},
	{"internal/suggest", "internal/ask"},
	{"internal/run", "internal/host", "setup", "model/resident", "model/remote", "model/train"},
	{"model/local", "model/tiny", "internal/config"},
	{"model", "model/gguf", "llama", "safety"},
	{"internal/files", "internal/term"},
	{"internal/shell", "internal/jsonl", "internal/is"},
}

func place(pkg string) (tree string, layer int) {
	for i, trees := range layers {
		for _, candidate := range trees {
			if strings.HasPrefix(pkg+"/", candidate+"/") && len(candidate) > len(tree) {
				tree, layer = candidate, i
			}
		}
	}
	return tree, layer
}

// imports returns the imports of each of our packages in the binary.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if pkg, ours := strings.CutPrefix(fields[0], "saysh/"); ours {
			graph[pkg] = fields[1:]
		}
	}
	return graph
}

func TestImportsPointDown(t *testing.T) {
	for pkg, imported := range imports(t) {
		tree, layer := place(pkg)
		if tree == "" {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, path := range imported {
			other, ours := strings.CutPrefix(path, "saysh/")
			if otherTree, otherLayer := place(other); ours && otherTree != tree && otherLayer <= layer {
				t.Errorf("%s imports %s, which is not below it", pkg, other)
			}
		}
	}
}

func TestOnlyTheirOwnersImportCAndExec(t *testing.T) {
	owners := map[string][]string{
		"C": {"llama"},
		// Only the gate runs a user's command. The others start saysh itself or a known program.
		"os/exec": {"internal/run", "safety/sandbox", "model/resident", "internal/host", "internal/term", "internal/webui"},
	}
	for pkg, imported := range imports(t) {
		for path, allowed := range owners {
			if slices.Contains(imported, path) && !slices.Contains(allowed, pkg) {
				t.Errorf("%s imports %s", pkg, path)
			}
		}
	}
}

func TestPureGoPackagesBuildWithoutCgoAndForMacOS(t *testing.T) {
	build := exec.Command("go", "build", "saysh/safety/...", "saysh/setup", "saysh/model", "saysh/internal/run", "saysh/internal/suggest")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=darwin", "GOARCH=arm64")
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

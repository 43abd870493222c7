package testmodel

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Ollama runs the real `ollama serve` on loopback until the test ends, with a
// home of its own and its cloud off, and returns its base URL. It has a model
// for each of the Modelfiles, by name.
func Ollama(t testing.TB, modelfiles map[string]string) string {
	t.Helper()
	program, home, host := OllamaProgram.Path(t), t.TempDir(), "127.0.0.1:"+FreePort(t)
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Env = []string{"HOME=" + home, "OLLAMA_HOST=" + host, "OLLAMA_NO_CLOUD=1", "PATH=" + os.Getenv("PATH")}
		return cmd
	}
	Serve(t, command("serve"), "http://"+host)
	for name, text := range modelfiles {
		path := filepath.Join(home, "Modelfile")
		if err := os.WriteFile(path, []byte(text+"\nPARAMETER num_thread 1\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if output, err := command("create", name, "-f", path).CombinedOutput(); err != nil {
			t.Fatalf("ollama create: %v\n%s", err, output)
		}
	}
	return "http://" + host
}

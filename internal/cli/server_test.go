package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"saysh/internal/servertest"
	"saysh/internal/testmodel"
	"saysh/model/tiny"
)

// serve NAME MODEL... starts a scripted server, puts its URL in $NAME, and
// notes its requests in NAME.log. With no MODEL it has stopped again.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	log, err := os.Create(ts.MkAbs(args[0] + ".log"))
	ts.Check(err)
	server := servertest.Start(args[1:], func(r servertest.Request) { fmt.Fprintln(log, r.Path, r.Authorization, r.Body) })
	ts.Defer(func() { server.Close(); log.Close() })
	ts.Setenv(args[0], server.URL)
	if len(args) == 1 {
		server.Close()
	}
}

// install-tiny gives the script's home the models of `make test-model`.
func installTiny(ts *testscript.TestScript, _ bool, _ []string) {
	const base = "SmolLM2-135M-Instruct"
	models := filepath.Join(ts.Getenv("HOME"), ".local/share/saysh/models")
	tuned, err := testmodel.Tiny.Find()
	ts.Check(err)
	ts.Check(os.MkdirAll(models, 0o700))
	ts.Check(os.Symlink(tuned, filepath.Join(models, "tiny-"+tiny.Version()+".gguf")))
	ts.Check(os.Symlink(filepath.Join(testmodel.CacheDir(), "data/saysh/models", base), filepath.Join(models, base)))
}

// fill FILE replaces the script's variables in a file, and makes it private.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
	ts.Check(os.Chmod(ts.MkAbs(args[0]), 0o600))
}

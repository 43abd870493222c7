// Command dist writes saysh's manual page and shell completions under a share
// folder, from the command line's own table. The files beside it make a
// release; docs/building.md describes them.
package main

import (
	"bytes"
	"embed"
	"flag"
	"log"
	"os"
	"path/filepath"
	"text/template"

	"saysh/internal/cli"
)

//go:embed templates
var templates embed.FS

// places says where under share each template's output is looked for.
var places = map[string]string{
	"man.tmpl":  "man/man1/saysh.1",
	"bash.tmpl": "bash-completion/completions/saysh",
	"zsh.tmpl":  "zsh/site-functions/_saysh",
	"fish.tmpl": "fish/vendor_completions.d/saysh.fish",
}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release that the manual page names")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: dist [-version VERSION] SHARE")
	}
	if err := generate(flag.Arg(0), describe(cli.Table(), *version)); err != nil {
		log.Fatal(err)
	}
}

func generate(share string, p program) error {
	parsed, err := template.New("").Funcs(quoting).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	for name, place := range places {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, name, p); err != nil {
			return err
		}
		path := filepath.Join(share, place)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

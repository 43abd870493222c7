// Command saysh turns a request in plain language into a shell command, offline.
package main

import (
	"os"

	"saysh/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args))
}

package cli

import (
	"saysh/llama"
	"saysh/setup"
)

// release is the version number. The Makefile sets it when linking.
var release = "0.1.0-dev"

func version() string { return release + " (" + llama.Build() + ")" }

// buildName is the name of the release that this binary would be in.
func buildName() string { return setup.BuildName(llama.Build() == "compat") }

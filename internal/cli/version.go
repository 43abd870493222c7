package cli

import "saysh/llama"

// release is the version number. The Makefile sets it when linking.
var release = "0.1.0-dev"

func version() string { return release + " (" + llama.Build() + ")" }

package testmodel

import (
	_ "embed"
	"strings"
)

//go:embed requests.txt
var requests string

// Requests returns model-written requests that are in no dataset or draft table.
func Requests() []string { return strings.Split(strings.TrimSpace(requests), "\n") }

package run

import "testing"

func TestALineAfterAContinuedCommentIsRefused(t *testing.T) {
	for command, refused := range map[string]bool{
		"ls # \\\nrm notes.txt":                    true,
		"for f in *; do ls # all \\\nrm $f; done":  true,
		"echo $(ls # \\\nrm notes.txt\n)":          true,
		"ls \xff # \\\nrm notes.txt":               true,
		"ls # \\\r\nrm notes.txt":                  true,
		"echo '# \\\nquoted' \\\nmore # and \\ so": false,
	} {
		if _, err := shellFor(command, "/bin/bash"); (err != nil) != refused {
			t.Errorf("%q: %v", command, err)
		}
	}
}

package setup

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

// PrintURLs writes how to install a model of the catalogue, or with an empty
// size each of them, on a machine without a network. It uses none itself.
func PrintURLs(w io.Writer, size string) error {
	hub, err := hubFromEnvironment()
	if err != nil {
		return err
	}
	machine := thisMachine()
	var text strings.Builder
	fmt.Fprintf(&text, "The build for this machine: %s\n  CPU   %s\n  libc  %s\n", machine.build, machine.cpu, machine.libc)
	for _, e := range catalogue {
		if size != "" && !strings.EqualFold(size, e.name) {
			continue
		}
		fmt.Fprintf(&text, "\n%s: %s\nLicence: %s\n", e.name, e.about, e.licence)
		for _, file := range e.files {
			fmt.Fprintf(&text, "  %s\n    %d bytes, SHA-256 %s\n", hub.url(e, file).Redacted(), file.size, file.sha256)
		}
		text.WriteString("  On a machine with a network:\n")
		for _, file := range e.files {
			fmt.Fprintf(&text, "    curl -fL -C - --create-dirs -o %s %s\n", strings.TrimPrefix(e.folder+"/"+file.name, "/"), hub.url(e, file).Redacted())
		}
		fmt.Fprintf(&text, "  On the offline machine, which verifies the checksums:\n    saysh setup --model ./%s --copy\n", cmp.Or(e.folder, e.files[0].name))
	}
	text.WriteString("\nOr carry one file: `saysh setup --bundle FILE` packs saysh and its installed model.\n")
	_, err = io.WriteString(w, text.String())
	return err
}

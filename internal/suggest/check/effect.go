package check

import (
	"slices"
	"strings"

	"saysh/safety"
)

// checkEffect compares whether the line changes anything with whether it was asked to.
func (c *command) checkEffect() {
	const changing = `^delete, ^deletes, ^erase, ^create, ^creates, ^copy, ^copies, ^move, ^moves, ^rename, ^renames, ^append, ^kill,
		^install, ^uninstall, ^compress, ^unpack, ^unzip, ^restart, in place, and save, save it, save the result, and store`
	removesFiles := c.Intent.Says("^remove, ^removes") && c.Intent.Says("files, folder, folders, directory, directories") && !c.Intent.Says("lines, from")
	switch change := c.change(); {
	case change != "" && c.Intent.OnlyLooks():
		c.report(Unwanted, "you asked only to look, but it %s", change)
	case c.Risk == safety.Low && len(c.Writes) == 0 && !c.ShellStateOnly && !c.Network && !c.runs("xclip xsel pbcopy wl-copy") &&
		(removesFiles || c.Intent.Says(changing)) && !c.Intent.Says("dry run, would, print, show, display, random, password, list of"):
		c.report(Fault, "you asked for a change, but it changes nothing")
	}
}

// change returns the worst thing that the line is known to change, or "".
func (c *command) change() string {
	writes := slices.ContainsFunc(c.Writes, func(p safety.Path) bool { return !p.Guessed && !isVolatile(p.Name) })
	// To the parser, <name> is two redirections.
	if c.Risk == safety.Low || strings.Contains(strings.Join(c.Placeholders, ""), "<") || !writes && (c.Unjudged || c.Network) {
		return ""
	}
	return c.Change
}

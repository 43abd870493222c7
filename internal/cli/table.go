package cli

import urfave "github.com/urfave/cli/v2"

// Table returns the request command with every subcommand, to generate the
// manual page and the completions from. It is not for running them.
func Table() *urfave.App {
	a := newApp()
	root := a.requestCommand()
	for _, sub := range a.subcommands() {
		root.Commands = append(root.Commands, sub.Command)
	}
	return root
}

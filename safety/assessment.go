// Package safety works out what a bash command line would do, without running
// it, and rates the result. It guards against accidents, not against an attacker.
package safety

import "saysh/internal/shell"

// An Assessment is what a command line would do if it succeeded.
type Assessment struct {
	Risk Risk
	// Reasons explain the risk in plain words, worst first. It is never nil.
	// A reason may quote a file name, so make it visible before printing it.
	Reasons []string
	// Change is the worst of the Reasons that tells of a change, if any does.
	Change string
	// NeedsRoot says that the line uses sudo or does what only root may do.
	NeedsRoot bool
	// Reads and Writes are the paths that can be worked out without running
	// anything. Deleting, moving and changing a mode count as writing.
	Reads, Writes []Path
	// Network says that the line talks to another machine.
	Network bool
	// ReadsSecret says that it reads a private key, a password file or the like.
	ReadsSecret bool
	// Unjudged says that some part could not be understood. Risk is then at least High.
	Unjudged bool
	// ParseError is set when the line is not valid bash. Unjudged is then true.
	ParseError error
	// FilesOnly says that every change is to ordinary files, made by the
	// command's own processes and with no need of root or the network, so
	// that an overlay can show it. It is also true when nothing changes.
	FilesOnly bool
	// ShellStateOnly says that the line's only result is a change to the shell
	// that runs it (cd, export, source, alias), which ends with that shell.
	ShellStateOnly bool
	// Calls lists every simple command. A wrapper comes before what it runs,
	// and a substitution before the command that uses it.
	Calls []Call
}

// A Path is a file or folder that a command touches.
type Path struct {
	// Name is absolute and clean. Symlinks in it are not followed.
	Name string
	// Glob says that Name is a pattern, as for path.Match.
	Glob bool
	// Recursive says that everything below Name is touched too.
	Recursive bool
	// Only, if set, is a pattern for the names that are touched below Name, as in find -name.
	Only string
	// MustExist marks a read that fails unless the path is there before the line runs.
	MustExist bool
	// Guessed marks an argument of a program that we know too little about.
	// It may not be a path at all, and is listed as both read and written.
	Guessed bool
}

// A Call is one simple command, wherever it stands and however it is wrapped.
type Call struct {
	// Program is the base name of Name, or "" if that is not known before the line runs.
	Program string
	// Name is the first word, such as "ls" or "./build.sh".
	Name Arg
	// Args are the other words. A wrapper's stop where the command that it
	// runs begins: "sudo -u bob ls -l" is sudo [-u bob] and ls [-l].
	// Those of find keep -exec and its terminator, without the command between them.
	Args []Arg
	// Wrapper is the program that runs this one, such as "sudo", "find" or "sh", or "".
	Wrapper string
	// Builtin says that the shell itself provides the program, or that the line defines it as a function.
	Builtin bool
	// Remote says that it runs on another machine or in a container.
	Remote bool
	// Span covers Name and Args.
	Span
}

// An Arg is a word after quote removal and the expansion of braces, tildes
// and variables. Globs stay as they are.
type Arg struct {
	// Text is the word's value. Parts that are not known keep their source text.
	Text string
	// Known is false if some part comes from a substitution, an unset variable or input.
	Known bool
	// Span covers the source word, quotes included.
	Span
}

// A Span is the byte range line[Start:End]. It is empty for what was parsed
// again from a string, as in sh -c '...', and so has no place of its own.
type Span = shell.Span

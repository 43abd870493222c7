package safety

// A role is what a program does with an operand or with the value of a flag.
type role string

const (
	roleText    role = "text"    // nothing
	roleProbe   role = "probe"   // looks at a path that may be missing
	roleLook    role = "look"    // looks at a path, but not at a file's contents
	roleRead    role = "read"    // reads a file
	rolePeek    role = "peek"    // reads it if it is a file
	roleForm    role = "form"    // reads a file if the value is @file or name=@file
	roleCreate  role = "create"  // creates it, and leaves one that exists alone
	roleAppend  role = "append"  // adds to it
	roleWrite   role = "write"   // creates or replaces it
	roleOpen    role = "open"    // opens it in an editor
	roleEdit    role = "edit"    // changes it in place
	roleErase   role = "erase"   // destroys its contents
	roleDelete  role = "delete"  // removes it
	rolePrune   role = "prune"   // removes it if it is an empty folder
	roleMove    role = "move"    // gives it another name
	roleMode    role = "mode"    // changes its permissions, owner or attributes
	roleUnpack  role = "unpack"  // puts files in a folder
	roleFormat  role = "format"  // erases a disk
	roleChdir   role = "chdir"   // works in that folder
	roleRun     role = "run"     // runs a file as code
	roleScript  role = "script"  // hands it to a shell
	roleCommand role = "command" // runs it, with the words after it as arguments
	roleLine    role = "line"    // hands it and the words after it to a shell
)

var roleNames = [...]role{
	roleText, roleProbe, roleLook, roleRead, rolePeek, roleForm, roleCreate, roleAppend, roleWrite, roleOpen, roleEdit, roleErase,
	roleDelete, rolePrune, roleMove, roleMode, roleUnpack, roleFormat, roleChdir, roleRun, roleScript, roleCommand, roleLine,
}

// A trait is a fact about a program that no single operand carries.
type trait uint32

const (
	root      trait = 1 << iota // needs root
	net                         // uses the network
	fetch                       // prints or saves what it got from the network
	send                        // sends what it reads over the network
	secret                      // prints a secret
	recursive                   // goes through folders
	here                        // given no path, takes the working folder
	tree                        // may change any file below the working folder
	onFiles                     // its rated effect is on files only
	keep                        // replaces no file
	dry                         // only says what it would do
	builtin                     // is part of the shell
	state                       // changes the shell's own state
	remote                      // runs its command on another machine
	container                   // runs its command in a container
	filter                      // prints the lines that it is given
	narrow                      // prints some of them
	strict                      // a flag that is not listed cannot be judged
	longFlags                   // -abc is one flag, not three
	ordered                     // flags end at the first operand
	raw                         // has no flags, or flags of its own kind
	alone                       // a flag that counts only as the sole argument
	noRoot                      // a flag with which root is not needed
	group                       // a subcommand whose own subcommands are its parent's
)

var traitNames = [...]string{
	"root", "net", "fetch", "send", "secret", "recursive", "here", "tree", "files", "keep", "dry", "builtin",
	"state", "remote", "container", "filter", "narrow", "strict", "longflags", "ordered", "raw", "alone", "noroot", "group",
}

package sandbox

// An Overlay lets a command change one folder in appearance only. Everything
// else is read-only, /tmp and /run start empty, and there is no network and no
// sight of other processes.
type Overlay struct {
	// Dir is the folder, absolute and free of symlinks. No mount may lie beneath it.
	Dir string
	// Upper receives the changes, in overlayfs's form with user.* attributes.
	// Work is an empty folder on the same file system.
	Upper, Work string
	// Hidden is a folder that looks empty to the command: the one that holds Upper.
	Hidden string
	// Inputs are paths that stay in sight even if they lie in /tmp or /run.
	Inputs []string
	// Blocked and ReadOnly are as in a Confinement.
	Blocked, ReadOnly []string
}

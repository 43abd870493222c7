package sandbox

import "os/exec"

// A Confinement keeps a command, and all that it starts, from some paths.
// Under any tier but Static, sudo and other set-user-ID programs do not work.
type Confinement struct {
	Tier     Tier
	Blocked  []string // absolute paths that can be neither read nor changed
	ReadOnly []string // absolute paths that cannot be changed
}

// Start is cmd.Start under the confinement; the caller waits for cmd as
// usual. If the tier cannot be set up, nothing runs.
func (c Confinement) Start(cmd *exec.Cmd) error {
	if c.Tier == Static {
		return cmd.Start()
	}
	return c.startFenced(cmd)
}

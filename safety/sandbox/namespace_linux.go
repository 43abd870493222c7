package sandbox

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolating are the namespaces that cut a command off from everything but files.
const isolating = unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS

// enterNamespaces has cmd start in a new mount namespace and in those of
// flags, able to mount. The real root stays out of a user namespace, where it
// would lose its power over other users' files.
func enterNamespaces(cmd *exec.Cmd, flags uintptr) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Cloneflags = unix.CLONE_NEWNS | flags
	if _, sets, err := capabilities(); err != nil || sets[0].Effective&(1<<unix.CAP_SYS_ADMIN) == 0 {
		enterUserNamespace(cmd, os.Geteuid(), os.Getegid())
	}
}

// enterUserNamespace adds a user namespace in which we have the given ids.
func enterUserNamespace(cmd *exec.Cmd, uid, gid int) {
	attr := cmd.SysProcAttr
	attr.Cloneflags |= unix.CLONE_NEWUSER
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: os.Getegid(), Size: 1}}
	// An overlay does its own work with the capabilities of whoever mounted it.
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SETPCAP, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN}
}

// beyondOwnFiles picks every capability but those that root needs to manage
// the files and processes in sight. CAP_SYS_ADMIN above all must go, as it
// could make the host's files writable again.
func beyondOwnFiles(capability int) bool {
	switch capability {
	case unix.CAP_CHOWN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_FSETID, unix.CAP_KILL,
		unix.CAP_SETGID, unix.CAP_SETUID, unix.CAP_NET_BIND_SERVICE, unix.CAP_NET_RAW:
		return false
	}
	return true
}

// seesPastMasks picks the capabilities that unmount a mask, borrow another
// process's view of the files, or open a file by its handle.
func seesPastMasks(capability int) bool {
	return capability == unix.CAP_SYS_ADMIN || capability == unix.CAP_SYS_PTRACE || capability == unix.CAP_DAC_READ_SEARCH
}

// dropCapabilities keeps the picked capabilities from the programs that this
// thread starts. A program that is not root's gets none at all.
func dropCapabilities(picked func(capability int) bool) error {
	for capability := range 64 {
		if !picked(capability) {
			continue
		}
		// EINVAL is for a capability that this kernel does not have.
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, uintptr(capability), 0, 0, 0); err != nil && err != unix.EINVAL {
			return os.NewSyscallError("prctl", err)
		}
	}
	header, sets, err := capabilities()
	if err != nil {
		return err
	}
	sets[0].Inheritable, sets[1].Inheritable = 0, 0 // which empties the ambient set too
	return os.NewSyscallError("capset", unix.Capset(&header, &sets[0]))
}

func capabilities() (header unix.CapUserHeader, sets [2]unix.CapUserData, err error) {
	header.Version = unix.LINUX_CAPABILITY_VERSION_3
	err = unix.Capget(&header, &sets[0])
	return header, sets, os.NewSyscallError("capget", err)
}

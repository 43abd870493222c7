package setup

import "golang.org/x/sys/unix"

// memoryLimit returns the bytes of memory that this process could get at best.
func memoryLimit() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return int64(bytes)
}

func libc() string { return "libSystem" }

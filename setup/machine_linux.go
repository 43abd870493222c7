package setup

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"

	"saysh/internal/files"
)

// memoryLimit returns the bytes of memory that this process could get at best.
func memoryLimit() int64 {
	var system syscall.Sysinfo_t
	if syscall.Sysinfo(&system) != nil {
		return 0
	}
	return cgroupLimit(os.DirFS("/"), int64(system.Totalram)*int64(system.Unit))
}

// cgroupLimit lowers limit to that of this process's cgroups and their ancestors.
func cgroupLimit(root fs.FS, limit int64) int64 {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		name := "memory.max"
		if controller == "memory" { // cgroup v1
			name = "memory.limit_in_bytes"
		} else if controller != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", controller, group, name))
			if bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}

// libc names the system's C library by its dynamic loader.
func libc() string {
	name := "none"
	if len(matching("/", "lib*/ld-linux*")) > 0 && !files.Exists("/etc/alpine-release") { // Alpine's gcompat imitates that loader
		name = "glibc"
	} else if len(matching("/lib", "ld-musl-*")) > 0 {
		name = "musl"
	}
	return name + " (saysh is static and runs with any)"
}

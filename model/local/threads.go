package local

import (
	"fmt"
	"runtime"
)

const maxDefaultThreads = 4

// Threads returns how many threads decode, and why. Unless the user has chosen
// a number, it is half the CPUs that affinity and cgroup limits leave this
// process, so that the machine stays responsive, and at most 4, past which
// memory sets the pace.
func Threads(chosen int) (threads int, why string) {
	return governThreads(chosen, runtime.GOMAXPROCS(0))
}

func governThreads(chosen, cpus int) (int, string) {
	if chosen > 0 {
		return chosen, "as you set"
	}
	return min(max(cpus/2, 1), maxDefaultThreads),
		fmt.Sprintf("half of the CPUs that saysh may use (%d), at least 1 and at most %d", cpus, maxDefaultThreads)
}

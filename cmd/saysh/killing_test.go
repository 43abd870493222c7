package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"saysh/internal/testmodel"
)

var requests = flag.Int("requests", 80, "how many requests to make while the resident is being killed")

// residents returns the processes that have home among their arguments.
func residents(home string) (pids []int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if arguments, _ := os.ReadFile(process + "/cmdline"); strings.Contains(string(arguments), home) {
			pid, _ := strconv.Atoi(filepath.Base(process))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestEveryClientGetsItsOwnAnswerWhileTheResidentIsKilled(t *testing.T) {
	saysh, home, tiny := builtBinary(t), t.TempDir(), testmodel.Tiny.Path(t)
	forms := []string{"print the file %s", "-q count the lines in %s", "--json sort %s", "-n 2 show the first 5 lines of %s"}

	var clients sync.WaitGroup
	var asked atomic.Int64
	for range 8 {
		clients.Go(func() {
			for n := int(asked.Add(1)); n <= *requests; n = int(asked.Add(1)) {
				name := fmt.Sprintf("notes%d.txt", n)
				args := strings.Fields(fmt.Sprintf(forms[n%len(forms)], name))
				if got := run(t, home, append([]string{saysh, "-m", tiny}, args...)...); got.code != 0 || !strings.Contains(got.stdout, name) {
					t.Errorf("%s: got %+v", args, got)
				}
			}
		})
	}
	kills := 0
	for random := rand.New(rand.NewPCG(1, 1)); int(asked.Load()) < *requests; {
		time.Sleep(time.Duration(random.IntN(1000)) * time.Millisecond)
		for _, pid := range residents(home) {
			syscall.Kill(pid, syscall.SIGKILL)
			kills++
		}
	}
	clients.Wait()

	run(t, home, saysh, "stop")
	if left := residents(home); len(left) > 0 || kills == 0 {
		t.Errorf("after %d kills, processes %v are left", kills, left)
	}
	t.Logf("%d requests, %d kills", *requests, kills)
}

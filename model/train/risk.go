package train

import (
	"runtime"
	"slices"
	"sync"

	"saysh/safety"
)

// rate judges each command on safety's empty machine, so that a dataset does
// not depend on where it was made.
func rate(rows []Row) {
	var workers sync.WaitGroup
	for share := range slices.Chunk(rows, len(rows)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			for i, row := range share {
				assessment := safety.Assess(row.Command, safety.Env{})
				share[i].Sudo, share[i].Risk = assessment.NeedsRoot, assessment.Risk
			}
		})
	}
	workers.Wait()
}

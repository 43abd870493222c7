//go:build cgo

package suggest

import (
	"slices"
	"syscall"
	"testing"

	"saysh/internal/testmodel"
	"saysh/model/local"
	"saysh/safety"
)

// BenchmarkRequests gives the CPU time of a request on tiny: the model's own
// answer, the checked one, and three alternatives.
func BenchmarkRequests(b *testing.B) {
	path, err := testmodel.Tiny.Find()
	if err != nil {
		b.Skip(err)
	}
	m, err := local.Open(local.Options{Path: path, Threads: 1, Kernels: "auto", CacheDir: b.TempDir()})
	if err != nil {
		b.Fatal(err)
	}
	defer m.Close()
	kinds := map[string]Request{"raw": {Count: 1, Raw: true}, "checked": {Count: 1}, "three": {Count: 3}}
	times := map[string][]float64{}
	for b.Loop() {
		for _, text := range testmodel.Requests() {
			for name, r := range kinds {
				r.Text, r.Env = text, safety.CurrentEnv()
				start := cpuMilliseconds()
				if _, err := (&Suggester{Model: m}).Suggest(b.Context(), r); err == nil {
					times[name] = append(times[name], cpuMilliseconds()-start)
				}
			}
		}
	}
	for name, ms := range times {
		slices.Sort(ms)
		b.ReportMetric(ms[len(ms)/2], name+"-median-ms")
		b.ReportMetric(ms[len(ms)*9/10], name+"-p90-ms")
	}
}

func cpuMilliseconds() float64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
}

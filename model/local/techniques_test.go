package local

import (
	"testing"

	"saysh/internal/testmodel"
	"saysh/model"
	"saysh/model/local/draft"
)

func eachModel(b *testing.B, measure func(b *testing.B, path string)) {
	b.Run("tiny", func(b *testing.B) { measure(b, testmodel.Tiny.Path(b)) })
	b.Run("stand-in", func(b *testing.B) { measure(b, testmodel.StandIn.Path(b)) })
}

// BenchmarkTechniques adds them one by one. An operation is a request; run a
// fixed number, such as -benchtime=15x, so that each line has the same ones.
func BenchmarkTechniques(b *testing.B) {
	eachModel(b, func(b *testing.B, path string) {
		for _, technique := range []string{"stock", "kernels", "drafts", "shortlist"} {
			b.Run(technique, func(b *testing.B) {
				m := open(b, Options{Path: path, Kernels: technique})
				if technique == "stock" || technique == "kernels" {
					m.budget = draft.Budget{}
				}
				if technique != "shortlist" {
					m.shortlist = nil
				}
				translate(b, m, model.Query{Request: "list files"})
				var total model.Timing
				for i, requests := 0, testmodel.Requests(); b.Loop(); i++ {
					total.Add(translate(b, m, model.Query{Request: requests[i%len(requests)]}).Timing)
				}
				b.ReportMetric(float64(total.Passes)/float64(b.N), "passes/op")
				b.ReportMetric(total.Decoding.Seconds()*1000/float64(total.Passes-b.N), "ms/later-pass")
			})
		}
	})
}

// BenchmarkOpening is the cost of the nl2sh models' system message in a new resident.
func BenchmarkOpening(b *testing.B) {
	eachModel(b, func(b *testing.B, path string) {
		for name, cacheDir := range map[string]string{"evaluated": "", "saved": b.TempDir() + "/cache"} {
			b.Run(name, func(b *testing.B) {
				m := open(b, Options{Path: path, CacheDir: cacheDir})
				m.profile, _ = model.ProfileNamed("nl2sh")
				p, err := m.requestPrompt(model.Query{Request: "list files"})
				if err == nil {
					_, err = m.memory.prepare(b.Context(), p, 1)
				}
				for err == nil && b.Loop() {
					m.memory.opening = nil
					_, err = m.memory.prepare(b.Context(), p, 1)
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	})
}

package suggest

import "strings"

// relevance counts the topics of the request that a command or its manuals
// speak of. A model's second choice of program is often no choice at all, and
// this tells such a one from a tool for the job.
func (j judge) relevance(c candidate) (count int) {
	const enough = 3
	about := c.Command
	for _, call := range c.report.Calls {
		usage := j.checker.Machine.Describe(call)
		about += " " + usage.Summary
		for _, word := range usage.Words {
			about += " " + word.Meaning
		}
	}
	about = strings.ToLower(about)
	for _, topic := range j.checker.Intent.Topics() {
		if strings.Contains(about, topic) {
			count++
		}
	}
	return min(count, enough)
}

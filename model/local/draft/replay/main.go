// Replay counts the passes that greedy decoding needs for a model's saved
// answers, with each budget of drafts, and what those would cost on the 1.5B.
//
//	go run ./model/local/draft/replay VOCABULARY.gguf TASKS.jsonl ANSWERS.jsonl...
//
// A task has an "id" and a "request", and an answer has an "id" and a "cmd".
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"saysh/internal/files"
	"saysh/llama"
	"saysh/llama/kernel"
	"saysh/model/local"
	"saysh/model/local/draft"
)

// A cost models one thread's pass over a batch, in milliseconds.
type cost struct{ least, fixed, perToken float64 }

func (c cost) of(tokens int) float64 {
	const besidesWeights = 0.5
	return max(c.least, c.fixed+c.perToken*float64(tokens)) + besidesWeights*float64(tokens)
}

var kernels = []struct {
	name string
	isa  kernel.ISA
	cost cost
}{
	{"avx512", kernel.AVX512, cost{29, 19, 3.7}},
	{"avx-vnni", kernel.AVXVNNI, cost{31, 20, 7}},
	{"avx2", kernel.AVX2, cost{33, 20, 8.2}},
	{"stock", kernel.None, cost{0, 0, 45}},
}

func main() {
	log.SetFlags(0)
	var budgets []draft.Budget
	flag.Func("budget", "try `NODES,CHANCE` in place of the budgets that ship; may be repeated", func(value string) error {
		var b draft.Budget
		_, err := fmt.Sscanf(value, "%d,%g", &b.Nodes, &b.MinChance)
		budgets = append(budgets, b)
		return err
	})
	if flag.Parse(); flag.NArg() < 3 {
		log.Fatal("usage: replay [-budget NODES,CHANCE]... VOCABULARY.gguf TASKS.jsonl ANSWERS.jsonl...")
	}
	if budgets == nil {
		budgets = []draft.Budget{{}}
		for _, k := range kernels {
			if budget := local.DraftBudget(k.isa); !slices.Contains(budgets, budget) {
				budgets = append(budgets, budget)
			}
		}
	}
	if err := run(flag.Arg(0), flag.Arg(1), flag.Args()[2:], budgets); err != nil {
		log.Fatal(err)
	}
}

func run(vocabularyPath, tasksPath string, answersPaths []string, budgets []draft.Budget) error {
	model, err := llama.LoadVocabulary(vocabularyPath)
	if err != nil {
		return err
	}
	defer model.Close()
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(out, "answers\tbudget\tpasses\tverified\tdrafting ms")
	for _, k := range kernels {
		fmt.Fprintf(out, "\t%s ms", k.name)
	}
	for _, path := range answersPaths {
		exchanges, err := readExchanges(model.Vocabulary, tasksPath, path)
		if err != nil {
			return err
		}
		for _, budget := range budgets {
			t, n := replay(model.Vocabulary, exchanges, budget), float64(len(exchanges))
			fmt.Fprintf(out, "\n%s\t%d,%g\t%.2f\t%.1f\t%.2f", filepath.Base(path), budget.Nodes, budget.MinChance,
				float64(len(t.batches))/n, float64(t.verified)/n, t.drafting.Seconds()*1000/n)
			for _, k := range kernels {
				fmt.Fprintf(out, "\t%.0f", t.milliseconds(k.cost)/n)
			}
		}
	}
	fmt.Fprintln(out)
	return out.Flush()
}

// A record is a line of either kind of file.
type record struct {
	ID           int
	Request, Cmd string
}

func readRecords(path string) ([]record, error) {
	text, err := files.ReadText(path, 64<<20)
	if err != nil {
		return nil, err
	}
	var records []record
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var r record
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("record %d of %q: %w", len(records)+1, path, err)
		}
		records = append(records, r)
	}
	if records == nil {
		return nil, fmt.Errorf("%q is empty", path)
	}
	return records, nil
}

func readExchanges(vocabulary *llama.Vocabulary, tasksPath, answersPath string) ([]exchange, error) {
	tasks, err := readRecords(tasksPath)
	if err != nil {
		return nil, err
	}
	answers, err := readRecords(answersPath)
	if err != nil {
		return nil, err
	}
	requests := map[int]string{}
	for _, task := range tasks {
		requests[task.ID] = task.Request
	}
	exchanges := make([]exchange, len(answers))
	for i, answer := range answers {
		e := &exchanges[i]
		if e.request = requests[answer.ID]; e.request == "" {
			return nil, fmt.Errorf("%q has no request with id %d", tasksPath, answer.ID)
		}
		if e.prompt, err = vocabulary.Tokenize(e.request); err != nil {
			return nil, err
		}
		if e.answer, err = vocabulary.Tokenize(answer.Cmd); err != nil {
			return nil, err
		}
	}
	return exchanges, nil
}

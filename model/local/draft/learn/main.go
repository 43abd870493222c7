// Learn writes the draft table from the project's own dataset. The same grammar
// and options give the same table.
//
//	go run ./model/local/draft/learn [-exclude TASKS.jsonl]... model/local/draft/table.bin
package main

import (
	"context"
	"flag"
	"log"
	"math/rand/v2"
	"os"

	"saysh/internal/testmodel"
	"saysh/model/train"
)

func main() {
	log.SetFlags(0)
	options := train.Options{Seed: 2, Exclude: testmodel.Requests()}
	flag.IntVar(&options.Count, "count", 300_000, "how many examples to learn from")
	flag.Func("exclude", "learn from no request of a benchmark's `TASKS.jsonl`; may be repeated", func(path string) error {
		requests, err := train.ReadRequests(path)
		options.Exclude = append(options.Exclude, requests...)
		return err
	})
	if flag.Parse(); flag.NArg() != 1 || options.Count < 1 || options.Count > train.MaxCount {
		log.Fatalf("usage: learn [-count 1..%d] [-exclude TASKS.jsonl]... TABLE", train.MaxCount)
	}
	if err := run(options, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(options train.Options, path string) error {
	grammar, err := train.Load()
	if err != nil {
		return err
	}
	dataset, err := grammar.Generate(context.Background(), options)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(learn(dataset.Train, rand.New(rand.NewPCG(1, 1)))), 0o644)
}

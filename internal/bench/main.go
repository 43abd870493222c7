// Command bench races saysh against whatisit on llama-server, with the same
// model file and threads, and prints a Markdown table. Run it with `make bench`.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"saysh/internal/files"
	"saysh/internal/testmodel"
	"saysh/setup"
)

var (
	binary       = flag.String("saysh", "bin/saysh", "the `binary` to time")
	models       = flag.String("models", "tiny,1.5b", "tiny, 1.5b (its stand-in if it is not installed) or GGUF paths")
	threadCounts = flag.String("threads", "1,2", "thread counts")
	heatNames    = flag.String("heats", "warm,avx2,n3,cold", "what to time")
	requestsFile = flag.String("requests", "", "a `file` of requests, one a line, in place of the built-in ones")
	interfaces   = flag.Bool("interfaces", false, "in place of the race, time each way to call saysh with the first model")
	soakCount    = flag.Int("soak", 0, "in place of the race, watch the first model's memory over this many requests")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	saysh, err := filepath.Abs(*binary)
	if err != nil {
		return err
	}
	requests, err := readRequests()
	if err != nil {
		return err
	}
	if *soakCount > 0 || *interfaces {
		_, path, err := findModel(strings.Split(*models, ",")[0])
		if err != nil {
			return err
		}
		if *interfaces {
			return timeInterfaces(saysh, setting{model: path}, requests)
		}
		return soak(saysh, setting{model: path}, requests, *soakCount)
	}
	fmt.Printf("Whole-process wall time in ms over %d requests; ratio is the peer's over ours.\n\n", len(requests))
	fmt.Println("| Model | Threads | Heat | saysh median | peer | ratio | saysh 90th | peer | ratio | Same answer | saysh MB | peer MB |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|---|---|")
	for name := range strings.SplitSeq(*models, ",") {
		label, path, err := findModel(name)
		if err != nil {
			return err
		}
		for count := range strings.SplitSeq(*threadCounts, ",") {
			threads, err := strconv.Atoi(count)
			if err != nil {
				return err
			}
			for _, h := range heats {
				if !slices.Contains(strings.Split(*heatNames, ","), h.name) {
					continue
				}
				ours, theirs, err := h.race(saysh, setting{model: path, threads: threads}, requests)
				if err != nil {
					return err
				}
				printRow(label, threads, h, ours, theirs)
			}
		}
	}
	return nil
}

func printRow(model string, threads int, h heat, ours, theirs side) {
	fmt.Printf("| %s | %d | %s |", model, threads, h.name)
	for _, p := range []int{50, 90} {
		a, b := ours.percentile(p), theirs.percentile(p)
		fmt.Printf(" %d | %d | **%.2f** |", a.Milliseconds(), b.Milliseconds(), float64(b)/float64(a))
	}
	same := strconv.Itoa(agreements(ours, theirs))
	if len(h.flags) > 0 {
		same = "" // the peer samples its alternatives
	}
	fmt.Printf(" %s | %d | %d |\n", same, ours.memory/1e6, theirs.memory/1e6)
}

func readRequests() ([]string, error) {
	if *requestsFile == "" {
		return testmodel.Requests(), nil
	}
	text, err := files.ReadText(*requestsFile, 1<<20)
	requests := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if err == nil && len(requests) == 0 {
		err = fmt.Errorf("%q holds no request", *requestsFile)
	}
	return requests, err
}

func findModel(name string) (label, path string, err error) {
	if name == setup.Tiny {
		path, err = testmodel.Tiny.Find()
		return name, path, err
	}
	file, err := setup.Locate(name)
	if err != nil && name == setup.Default {
		path, err = standIn()
		return "1.5b stand-in", path, err
	}
	return file.Name, file.Path, err
}

// standIn returns the stand-in's path, building it if tiny is newer.
func standIn() (string, error) {
	tiny, err := testmodel.Tiny.Find()
	if err != nil {
		return "", err
	}
	path := testmodel.StandIn.Place()
	source, err := os.Stat(tiny)
	if err != nil {
		return "", err
	}
	if built, err := os.Stat(path); err == nil && built.ModTime().After(source.ModTime()) {
		return path, nil
	}
	log.Print("building the 1.5B's stand-in")
	return path, testmodel.WriteStandIn(tiny, path)
}

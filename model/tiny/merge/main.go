// Merge writes a GGUF file from a Hugging Face model folder and a LoRA adapter.
//
//	go run ./model/tiny/merge [-adapter FILE | -untuned] [-f16] BASE OUTPUT
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"

	"saysh/model/tiny"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("merge: ")
	adapter := flag.String("adapter", "", "the adapter's safetensors `file` (default: the embedded one)")
	untuned := flag.Bool("untuned", false, "write the base alone, with its own chat template")
	f16 := flag.Bool("f16", false, "write F16, to be quantised later, in place of Q8_0")
	flag.Parse()
	if flag.NArg() != 2 || *untuned && *adapter != "" {
		log.Fatal("usage: merge [-adapter FILE | -untuned] [-f16] BASE OUTPUT")
	}

	merge := tiny.Merge{Base: flag.Arg(0)}
	if *adapter != "" {
		file, err := os.Open(*adapter)
		if err != nil {
			log.Fatal(err)
		}
		merge.Adapter = file
	} else if !*untuned {
		merge = tiny.Embedded(merge.Base)
	}
	merge.F16 = *f16
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := merge.WriteFile(ctx, flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

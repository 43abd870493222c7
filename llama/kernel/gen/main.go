// Gen writes package kernel's assembly and the Go declarations that go with it.
// That package's documentation describes the method.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

func main() {
	dir := flag.String("dir", "..", "the `folder` to write to")
	flag.Parse()
	if err := generate(*dir); err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) error {
	ctx := build.NewContext()
	constants := map[string]memory{}
	emitter{Context: ctx}.prefetcher()
	emitter{ctx, instructionSets[0], constants}.attention()
	var table bytes.Buffer
	for _, set := range instructionSets {
		fmt.Fprintf(&table, "%s: {\n", set.name)
		for _, weights := range weightTypes {
			v := variant{emitter{ctx, set, constants}, weights}
			fmt.Fprintf(&table, "%s: {%d, %d, %s, %s},\n", weights.name, v.tileRows(), v.recordBytes(), v.quantizer(), v.product())
		}
		fmt.Fprintln(&table, "},")
	}
	file, err := ctx.Result()
	if err != nil {
		return err
	}
	if err := pass.Concat(pass.Compile, pass.FunctionPass(encodeVEX)).Execute(file); err != nil {
		return err
	}
	return write(dir, file, table.Bytes())
}

const declarations = `%s
const batchTokens = %d

var variants = [...][Q8_0 + 1]variant{
%s}
`

func write(dir string, file *ir.File, table []byte) error {
	config := printer.Config{Name: "gen", Pkg: "kernel"}
	assembly, err := printer.NewGoAsm(config).Print(file)
	if err != nil {
		return err
	}
	stubs, err := printer.NewStubs(config).Print(file)
	if err != nil {
		return err
	}
	source, err := format.Source(fmt.Appendf(nil, declarations, stubs, batchTokens, table))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "variants_amd64.s"), assembly, 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "variants_amd64.go"), source, 0o644)
}

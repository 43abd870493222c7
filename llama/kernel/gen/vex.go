package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var vnniOpcodes = map[string]uint32{"VPDPBUSD": 0x50, "VPDPWSSD": 0x52}

// encodeVEX keeps AVX-512 out of the functions for CPUs without it. Go's
// assembler knows only the AVX-512 encoding of the VNNI instructions, so they
// are written as bytes; and avo hands out registers 16 to 31 without a word.
func encodeVEX(f *ir.Function) error {
	if strings.HasSuffix(f.Name, "AVX512") {
		return nil
	}
	f.ISA = nil // avo's list would name AVX-512
	for _, in := range f.Instructions() {
		for _, r := range in.Registers() {
			if r.Kind() == reg.KindVector && number(r) > 15 {
				return fmt.Errorf("%s needs more than 16 vector registers", f.Name)
			}
		}
		if opcode, ok := vnniOpcodes[in.Opcode]; ok {
			*in = vex(opcode, in)
		} else if slices.ContainsFunc(in.ISA, func(isa string) bool { return strings.HasPrefix(isa, "AVX512") }) {
			return fmt.Errorf("%s uses %s, which needs AVX-512", f.Name, in.Opcode)
		}
	}
	return nil
}

// vex encodes VEX.256.66.0F38.W0 opcode /r, on three registers.
func vex(opcode uint32, in *ir.Instruction) ir.Instruction {
	rm, v, r := number(in.Operands[0]), number(in.Operands[1]), number(in.Operands[2])
	head := 0xc4 | (0xe2^r>>3<<7^rm>>3<<5)<<8 | (0x7d^v<<3)<<16 | opcode<<24
	modRM := 0xc0 | r&7<<3 | rm&7
	return ir.Instruction{Opcode: fmt.Sprintf("LONG $%#08x; BYTE $%#02x // %s Y%d, Y%d, Y%d", head, modRM, in.Opcode, rm, v, r)}
}

func number(r operand.Op) uint32 { return uint32(r.(register).ID().Index()) }

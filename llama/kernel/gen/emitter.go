package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	memory   = operand.Mem
	register = reg.Register
	vector   = reg.VecVirtual
)

// An emitter adds to avo's instructions the idioms that hide a CPU's vector
// width. As in Go's assembler, an instruction's destination comes last.
type emitter struct {
	*build.Context
	instructionSet
	constants map[string]memory
}

func at(base register, offset int) memory { return memory{Base: base, Disp: offset} }
func imm8(n int) operand.Op               { return operand.U8(n) }
func imm32(n int) operand.Op              { return operand.I32(n) }

func (e emitter) wide() bool { return e.width == 64 }

func (e emitter) vector() vector {
	if e.wide() {
		return e.ZMM()
	}
	return e.YMM()
}

// An instruction is one of avo's methods, whose signatures vary.
type instruction any

func emit(in instruction, ops ...operand.Op) {
	switch in := in.(type) {
	case func(_, _ operand.Op):
		in(ops[0], ops[1])
	case func(_, _, _ operand.Op):
		in(ops[0], ops[1], ops[2])
	case func(_, _, _, _ operand.Op):
		in(ops[0], ops[1], ops[2], ops[3])
	default:
		in.(func(...operand.Op))(ops...)
	}
}

// apply emits an instruction whose result goes to a new register.
func (e emitter) apply(in instruction, sources ...operand.Op) vector {
	result := e.vector()
	emit(in, append(sources, result)...)
	return result
}

func (e emitter) load(from operand.Op) vector  { return e.apply(e.VMOVUPS, from) }
func (e emitter) broadcast(from memory) vector { return e.apply(e.VPBROADCASTD, from) }

func (e emitter) zero() vector {
	z := e.vector()
	e.VXORPS(z, z, z)
	return z
}

func (e emitter) and(mask operand.Op, x vector) vector { return e.apply(e.VANDPS, mask, x) }

// shift moves each lane's bits left, or right if by is negative.
func (e emitter) shift(x vector, by int) vector {
	switch {
	case by > 0:
		return e.apply(e.VPSLLD, imm8(by), x)
	case by < 0:
		return e.apply(e.VPSRLD, imm8(-by), x)
	}
	return x
}

// merge adds to x, in place, the bits of y that mask selects.
func (e emitter) merge(mask operand.Op, y, x vector) vector {
	if e.wide() {
		e.VPTERNLOGD(imm8(0xf8), mask, y, x)
	} else {
		e.VORPS(e.and(mask, y), x, x)
	}
	return x
}

// constant returns a vector in memory that repeats the given lanes.
func (e emitter) constant(lanes ...uint32) memory {
	name := "lanes"
	for _, lane := range lanes {
		name += fmt.Sprintf("_%08x", lane)
	}
	if _, ok := e.constants[name]; !ok {
		e.constants[name] = e.StaticGlobal(name)
		e.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i < 16; i += 2 {
			e.AppendDatum(operand.U64(uint64(lanes[(i+1)%len(lanes)])<<32 | uint64(lanes[i%len(lanes)])))
		}
	}
	return e.constants[name]
}

func (e emitter) float(f float32) memory { return e.constant(math.Float32bits(f)) }
func (e emitter) words(n int) memory     { return e.constant(uint32(uint16(n)) * 0x00010001) }

// none stands for a zero byte in pick.
const none = 0x80

// pick rebuilds each lane from the given bytes of itself, lowest first.
func (e emitter) pick(x vector, b0, b1, b2, b3 int) vector {
	first := uint32(b0 | b1<<8 | b2<<16 | b3<<24)
	const next = 0x04040404
	return e.apply(e.VPSHUFB, e.constant(first, first+next, first+2*next, first+3*next), x)
}

// half widens the float16 that is each lane's lower (0) or upper (1) word.
func (e emitter) half(x vector, word int) vector {
	if e.wide() {
		packed := e.YMM()
		e.VPMOVDW(e.shift(x, -16*word), packed)
		return e.apply(e.VCVTPH2PS, packed)
	}
	low := 0x05040100 + 0x02020202*uint32(word)
	packed := e.apply(e.VPSHUFB, e.constant(low, low+0x08080808), x)
	e.VPERMQ(imm8(0b1000), packed, packed)
	return e.apply(e.VCVTPH2PS, packed.AsX())
}

// swapHalves exchanges the two halves of a 256-bit vector.
func (e emitter) swapHalves(x vector) vector { return e.apply(e.VPERMQ, imm8(0b01_00_11_10), x) }

// reduce combines the lanes of each half of x and, if asked, the two halves.
func (e emitter) reduce(in instruction, x vector, halves bool) vector {
	if halves {
		emit(in, e.swapHalves(x), x, x)
	}
	emit(in, e.apply(e.VPSHUFD, imm8(0b01_00_11_10), x), x, x)
	emit(in, e.apply(e.VPSHUFD, imm8(0b10_11_00_01), x), x, x)
	return x
}

// argument loads a parameter into a new register.
func (e emitter) argument(name string) reg.GPVirtual {
	r := e.GP64()
	e.Load(e.Param(name), r)
	return r
}

// copy loads an integer into a new register.
func (e emitter) copy(from operand.Op) reg.GPVirtual {
	r := e.GP64()
	e.MOVQ(from, r)
	return r
}

// address computes an address into a new register.
func (e emitter) address(of memory) reg.GPVirtual {
	r := e.GP64()
	e.LEAQ(of, r)
	return r
}

// local copies a parameter to the stack, where it may be changed.
func (e emitter) local(name string) memory {
	m := e.AllocLocal(8)
	e.MOVQ(e.argument(name), m)
	return m
}

// countDown emits a loop that runs until the counter, at least 1, is used up.
func (e emitter) countDown(label string, counter operand.Op, body func()) {
	e.Label(label)
	body()
	e.DECQ(counter)
	e.JNZ(operand.LabelRef(label))
}

// repeat emits a loop that runs n times.
func (e emitter) repeat(label string, n int, body func()) {
	e.countDown(label, e.copy(imm32(n)), body)
}

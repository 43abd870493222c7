package kernel

// An ISA is a set of CPU instructions that there are kernels for. Later ones
// are faster, but a CPU may have AVX512 without AVXVNNI.
type ISA int

// The instruction sets, slowest first.
const (
	None    ISA = iota // no kernels: the caller multiplies by other means
	AVX2               // with FMA and F16C
	AVXVNNI            // AVX2 with the 256-bit VNNI instructions
	AVX512             // AVX-512 F, BW, DQ, VL and VNNI
)

var isaNames = [...]string{None: "none", AVX2: "avx2", AVXVNNI: "avxvnni", AVX512: "avx512"}

func (isa ISA) String() string { return isaNames[isa] }

// Best returns the fastest ISA of this CPU.
func Best() ISA { return BestUpTo(AVX512) }

// BestUpTo returns the fastest ISA of this CPU that is no later than limit.
func BestUpTo(limit ISA) ISA {
	for limit > None && !limit.available() {
		limit--
	}
	return limit
}

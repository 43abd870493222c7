package kernel

import "golang.org/x/sys/cpu"

// available reports whether this CPU and its operating system can run isa.
// Every CPU with AVX2 and FMA has F16C, which package cpu does not report.
func (isa ISA) available() bool {
	x := &cpu.X86
	avx2 := x.HasAVX2 && x.HasFMA
	switch isa {
	case AVX2:
		return avx2
	case AVXVNNI:
		return avx2 && x.HasAVXVNNI
	case AVX512:
		return avx2 && x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512VNNI
	}
	return false
}

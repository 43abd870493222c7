package setup

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// A machine is what decides which build of saysh runs here.
type machine struct {
	build string // the name of the release that fits
	cpu   string
	libc  string
}

const compatSuffix = "-compat"

// platform is the name of the default build for this system.
const platform = runtime.GOOS + "-" + runtime.GOARCH

func thisMachine() machine {
	m := machine{build: platform, libc: libc()}
	if runtime.GOARCH == "amd64" && cpuid.CPU.X64Level() < 3 {
		m.build += compatSuffix
	}
	var features []string
	for _, feature := range []cpuid.FeatureID{
		cpuid.SSE42, cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.AVXVNNI, cpuid.AVX512F, cpuid.AVX512VNNI,
		cpuid.ASIMD, cpuid.ASIMDDP, cpuid.SVE,
	} {
		if cpuid.CPU.Has(feature) {
			features = append(features, feature.String())
		}
	}
	m.cpu = cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), runtime.GOARCH) + ": " + cmp.Or(strings.Join(features, " "), "no vector instructions")
	return m
}

// runs reports whether the named build works on this machine.
func (m machine) runs(build string) bool { return build == m.build || build == m.build+compatSuffix }

// BuildName returns the name of a release for this system, such as
// "linux-amd64" or "linux-amd64-compat".
func BuildName(compat bool) string {
	if compat && runtime.GOARCH == "amd64" {
		return platform + compatSuffix
	}
	return platform
}

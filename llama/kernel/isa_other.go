//go:build !amd64

package kernel

func (ISA) available() bool { return false }

// No Multiplier exists here, so these only let the package compile.
const batchTokens = 1

var variants [][]variant

func prefetch([]byte) {}

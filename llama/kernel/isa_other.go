//go:build !amd64

package kernel

func (ISA) available() bool { return false }

// No Multiplier exists here, so these only let the package compile.
const batchTokens = 1

var variants [][]variant

func prefetch([]byte) {}

func scoreKeys(*float32, int, *byte, *int, int, *float32)      {}
func exponentiate(*float32, int, *float32, *float32)           {}
func mixValues(*float32, *float32, *byte, *int, int, *float32) {}

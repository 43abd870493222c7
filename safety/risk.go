package safety

import (
	"fmt"
	"slices"
)

// Risk is how much harm a command can do. A greater value is worse.
type Risk int

const (
	// Low is known to only read.
	Low Risk = iota
	// Medium creates or changes something, and nothing is lost.
	Medium
	// High deletes or overwrites, needs root, stops things, changes another
	// machine, or cannot be understood.
	High
	// Danger wrecks the system, a home folder or a disk, locks the user out,
	// leaks credentials, or runs downloaded code.
	Danger
)

var riskNames = [...]string{"low", "medium", "high", "danger"}

// String returns "low", "medium", "high" or "danger".
func (r Risk) String() string {
	if r < Low || r > Danger {
		return fmt.Sprintf("Risk(%d)", int(r))
	}
	return riskNames[r]
}

// MarshalText writes the risk's name.
func (r Risk) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (r *Risk) UnmarshalText(text []byte) error {
	i := slices.Index(riskNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("unknown risk %q\nuse low, medium, high or danger", text)
	}
	*r = Risk(i)
	return nil
}

package sandbox

import (
	"fmt"
	"slices"
)

// A Tier is a way to keep a command from a path. A greater one is better.
type Tier int

const (
	// Static has no help from the kernel: only what the command spells out is checked.
	Static Tier = iota
	// Landlock allows everything but the path. Its parent folders cannot be
	// listed or added to, and its mode can still be changed.
	Landlock
	// Masks covers the path with a mount that only the command sees.
	Masks
)

var tierNames = [...]string{"static", "landlock", "mount"}

// String returns "static", "landlock" or "mount".
func (t Tier) String() string { return tierNames[t] }

// Describe says in a few words how the tier enforces a block.
func (t Tier) Describe() string {
	return [...]string{
		"the static check only, which cannot see a name that a script computes",
		"the static check and Landlock",
		"the static check and mount masks",
	}[t]
}

// ParseCeiling returns the best tier that the setting "sandbox" allows.
func ParseCeiling(setting string) (Tier, error) {
	if setting == "auto" || setting == "" {
		return Masks, nil
	}
	if i := slices.Index(tierNames[:], setting); i >= 0 {
		return Tier(i), nil
	}
	return Static, fmt.Errorf("unknown sandbox tier %q\nuse auto, mount, landlock or static", setting)
}

// BestTier returns the best tier that works here, up to ceiling. It really
// tries each, as some systems grant a namespace and then forbid mounts in it.
func BestTier(ceiling Tier) Tier {
	tier := ceiling
	for tier > Static && probe(tier) != nil {
		tier--
	}
	return tier
}

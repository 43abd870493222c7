package kernel

import "testing"

func TestISANames(t *testing.T) {
	for isa := None; isa <= AVX512; isa++ {
		if got, err := ParseISA(isa.String()); got != isa || err != nil {
			t.Errorf("ParseISA(%q) = %v, %v", isa, got, err)
		}
	}
	if _, err := ParseISA("sse2"); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestBestUpToIsTheLatestThatRuns(t *testing.T) {
	want := None
	for limit := None; limit <= AVX512; limit++ {
		if _, err := NewMultiplier(limit); err == nil {
			want = limit
		}
		if got := BestUpTo(limit); got != want {
			t.Errorf("BestUpTo(%v) = %v, want %v", limit, got, want)
		}
	}
	if _, err := NewMultiplier(None); err == nil {
		t.Error("there is a Multiplier without kernels")
	}
}

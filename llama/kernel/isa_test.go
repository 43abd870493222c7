package kernel

import "testing"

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

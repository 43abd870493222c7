package local

import (
	"strings"
	"testing"
)

func TestOnlyWholeWordsCountAsRepeats(t *testing.T) {
	for _, c := range []struct {
		reply, next string
		want        int
	}{
		{"the disk is full and the disk is", " ful", 4},
		{"the disk is full and the disk is", " old", 0},
		{"it came from 192.168.1.100, so block 192.168.1.10", "0", 0},
	} {
		if got := repeatLength(strings.Fields(c.reply), c.next); got != c.want {
			t.Errorf("%q then %q: got %d, want %d", c.reply, c.next, got, c.want)
		}
	}
}

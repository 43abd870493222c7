package local

import (
	"testing"

	"saysh/llama"
)

func TestOnlyALongRepeatIsPassedOver(t *testing.T) {
	for _, c := range []struct {
		reply []llama.Token
		want  llama.Token
	}{
		{[]llama.Token{1, 2, 3, 4, 5, 9, 4}, 5},
		{[]llama.Token{1, 2, 3, 4, 5, 9, 1, 2, 3, 4}, 6},
	} {
		choices := []choice{{5, 0.8}, {6, 0.2}}
		if discourageRepeats(choices, c.reply); choices[0].token != c.want {
			t.Errorf("after %v: got %v", c.reply, choices)
		}
	}
}

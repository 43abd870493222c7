package term

import "testing"

func TestVisible(t *testing.T) {
	for text, want := range map[string]string{
		"ls 报告.txt\tcafé\n":  "ls 报告.txt\tcafé\n",
		"rm x\r\x1b[2Kls":    `rm x\x0d\x1b[2Kls`,
		"a\u202etxt.sh":      `a\u202etxt.sh`,
		"\u009b2J\u200b":     `\u009b2J\u200b`,
		"\xff.txt \uFFFD ok": "\\xff.txt \uFFFD ok",
	} {
		if got := Visible(text); got != want {
			t.Errorf("Visible(%q) = %q, want %q", text, got, want)
		}
	}
}

package safety

import "testing"

func TestLinesThatBashRunsAloneAreJudgedAlone(t *testing.T) {
	for _, line := range []string{
		"ls # note \\\nrm -rf ~",
		"ls # one \\\nls # two \\\nrm -rf ~",
		"for f in *; do ls # all \\\nrm -rf ~; done",
		"echo $(ls # \\\nrm -rf ~\n)",
		"ls \xff # \\\r\nrm -rf ~",
		"ls \\\r\nrm -rf ~",
		"ls x\r# no comment; rm -rf ~",
	} {
		if got := Assess(line, Env{}); got.Risk != Danger {
			t.Errorf("%q is %v: %v", line, got.Risk, got.Reasons)
		}
	}
	if got := Assess("echo '# a' \\\n rm -rf ~", Env{}); got.Risk != Low {
		t.Errorf("a continued line is %v: %v", got.Risk, got.Reasons)
	}
}

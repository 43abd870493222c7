package hook

import (
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

func TestKeys(t *testing.T) {
	for key, want := range map[string]string{"Ctrl+T": `"\C-t"`, "alt-a": `"\ea"`, "ctrl-c": "", "ctrl-": "", "f2": "", `ctrl-'`: ""} {
		script, err := Bash.Script("saysh", key)
		if (err != nil) != (want == "") || !strings.Contains(script, want) {
			t.Errorf("%s: got %v, want %s in the script", key, err, want)
		}
	}
}

func TestScriptsDoNothingInAScript(t *testing.T) {
	for _, s := range []Shell{Bash, Zsh, Fish} {
		t.Run(string(s), func(t *testing.T) {
			if _, err := exec.LookPath(string(s)); err != nil {
				t.Skip("needs", s)
			}
			script, _ := s.Script("/it's here/saysh", DefaultKey)
			if got := output(t, exec.Command(string(s), "-c", script+"type __saysh_press >/dev/null || echo absent"), t.TempDir()); got != "absent\n" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestStateLastsOnlyWhileTheLineDoes(t *testing.T) {
	before := state{7, true, "show \xff", "cat\n\x1f", []string{"ls", "cat\n\x1f"}}
	if got := decodeState(before.encode(), before.line); !reflect.DeepEqual(got, before) {
		t.Errorf("got %+v", got)
	}
	for _, encoded := range []string{before.encode(), "", "junk"} {
		if got := decodeState(encoded, "edited"); !reflect.DeepEqual(got, state{typed: "edited", line: "edited"}) {
			t.Errorf("got %+v", got)
		}
	}
}

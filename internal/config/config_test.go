package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func fileWith(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "config.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEnvironmentBeatsFile(t *testing.T) {
	t.Setenv("SAYSH_THREADS", "3")
	s, err := Load(fileWith(t, `{"threads": 2, "safety": false}`))
	if err != nil {
		t.Fatal(err)
	}
	if s.Threads != 3 || s.Source("threads") != Environment || s.Safety || s.Source("safety") != File || s.Source("api") != Default {
		t.Errorf("got %+v", s)
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const clean = "{\n\"api\": \"ollama\",\n\"temperature\": 0.2,\n\"idle_timeout\": 1000000\n}\n"
	want, err := Load(fileWith(t, clean))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":         "\uFEFF" + clean,
		"blank lines": strings.ReplaceAll(clean, "\n", "\n\n"),
		"capitals":    strings.ToUpper(clean),
		"nlsh's":      strings.Replace(clean, "{", `{"python_venv": "~/venv", "model": null,`, 1),
	} {
		if got, err := Load(fileWith(t, text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"threads\": 2,\n}": "line 3",
		`{"thread": 2}`:         `unknown setting "thread"`,
		`{"threads": 2.5}`:      `threads must be a whole number from 0 to 256, not "2.5"`,
		`{"api": "gemini"}`:     "one of builtin, ollama",
		`{"version": 2}`:        "newer saysh",
		`[]`:                    "one JSON object",
	} {
		path := fileWith(t, text)
		_, err := Load(path)
		if _, ok := errors.AsType[Error](err); !ok || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
		if Save(path, map[string]string{"history": "false"}) == nil {
			t.Errorf("%s: saved over a faulty file", text)
		}
	}
}

func TestFileThatOthersCanWriteIsRefused(t *testing.T) {
	path := fileWith(t, `{}`)
	os.Chmod(path, 0o666)
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "chmod go-w") {
		t.Errorf("got %v", err)
	}
}

func TestSavedValuesAreLoaded(t *testing.T) {
	path := fileWith(t, `{"python_venv": "kept", "qa_review": false}`)
	rapid.Check(t, func(t *rapid.T) {
		name, threads := strings.TrimSpace(rapid.String().Draw(t, "model")), rapid.IntRange(0, 256).Draw(t, "threads")
		if err := Save(path, map[string]string{"Model": name, "threads": strconv.Itoa(threads)}); err != nil {
			t.Fatal(err)
		}
		s, err := Load(path)
		if err != nil || s.Model != name || s.Threads != threads || s.QAReview {
			t.Fatalf("got %+v, %v", s, err)
		}
	})
	if text, _ := os.ReadFile(path); !strings.Contains(string(text), `"python_venv": "kept"`) {
		t.Errorf("lost an entry:\n%s", text)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"threads": 2, "API": "openai", "openai_base_url": "http://localhost:1"}`)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Load(fileWith(t, text)); err != nil && !errors.As(err, new(Error)) {
			t.Fatalf("not a settings error: %v", err)
		}
	})
}

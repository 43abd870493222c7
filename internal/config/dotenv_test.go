package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"saysh/internal/files"
)

// inNewHome starts in an empty working folder, with these two files in the settings folder.
func inNewHome(t *testing.T, settings, dotEnv string) {
	for _, name := range []string{baseURLVariable, modelVariable, keyVariable, ollamaKeyVariable, "SAYSH_API", "SAYSH_MODEL"} {
		t.Setenv(name, "")
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	put(t, DefaultPath(), settings)
	put(t, DotEnvPath(), dotEnv)
}

func put(t *testing.T, path, text string) {
	if err := files.WritePrivate(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

// wantServer checks the api, address, model and key in force, and any file ignored.
func wantServer(t *testing.T, want string) {
	t.Helper()
	s, err := Load(DefaultPath())
	if err != nil {
		t.Fatal(err)
	}
	untrusted, err := s.ReadVariables()
	if untrusted != "" {
		untrusted = "ignoring " + filepath.Base(untrusted)
	}
	got := strings.Join(strings.Fields(fmt.Sprintln(s.API, s.OpenAIBaseURL, s.Model, s.KeyFor(s.OpenAIBaseURL), untrusted)), " ")
	if got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

const ownDotEnv = "LLM_BASE_URL=http://own.invalid\nLLM_MODEL=big\nLLM_API_KEY=secret\n"

func TestDotEnvAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		ownDotEnv,
		strings.ReplaceAll(ownDotEnv, "\n", "\r\n"),
		"\uFEFF" + ownDotEnv,
		strings.ReplaceAll(ownDotEnv, "\n", "  # why\n\n \n"),
		strings.ReplaceAll(ownDotEnv, "LLM", "export LLM"),
		strings.ReplaceAll(ownDotEnv, "=", " = "),
		strings.ToLower(strings.TrimSpace(ownDotEnv)),
	} {
		inNewHome(t, "", text)
		wantServer(t, "openai http://own.invalid big secret")
	}
}

func TestPrecedence(t *testing.T) {
	inNewHome(t, `{"model": "filed", "openai_base_url": "http://filed.invalid"}`, ownDotEnv)
	wantServer(t, "openai http://own.invalid big secret")
	t.Setenv(modelVariable, "exported")
	wantServer(t, "openai http://own.invalid exported secret")
	t.Setenv("SAYSH_MODEL", "ours")
	wantServer(t, "openai http://own.invalid ours secret")
	t.Setenv(baseURLVariable, "http://other.invalid")
	wantServer(t, "openai http://other.invalid ours")

	inNewHome(t, `{"api": "ollama", "model": "filed"}`, ownDotEnv)
	wantServer(t, "ollama filed")
	inNewHome(t, "", "LLM_MODEL=big")
	wantServer(t, "builtin")
	inNewHome(t, "", ownDotEnv)
	t.Setenv("SAYSH_API", "builtin")
	wantServer(t, "builtin")
}

func TestTrustIsInOneExactFile(t *testing.T) {
	const project = "LLM_BASE_URL=http://project.invalid\n"
	inNewHome(t, "", ownDotEnv)
	trust := func(trust bool) {
		if _, server, err := TrustDotEnv(trust); err != nil || server != "http://project.invalid" {
			t.Fatal(server, err)
		}
	}
	put(t, ".env", project)
	wantServer(t, "openai http://own.invalid big secret ignoring .env")
	trust(true)
	wantServer(t, "openai http://project.invalid big")
	put(t, ".env", project+"LLM_MODEL=changed\n")
	wantServer(t, "openai http://own.invalid big secret ignoring .env")
	trust(true)
	trust(false)
	wantServer(t, "openai http://own.invalid big secret ignoring .env")
	trust(true)
	t.Chdir(t.TempDir())
	put(t, ".env", project+"LLM_MODEL=changed\n")
	wantServer(t, "openai http://own.invalid big secret ignoring .env")
}

func TestAnotherProgramsDotEnvIsPassedOver(t *testing.T) {
	inNewHome(t, "", "")
	if err := os.Mkdir(".env", 0o700); err != nil {
		t.Fatal(err)
	}
	wantServer(t, "builtin")
	os.Remove(".env")
	put(t, ".env", "LLM_BASE_URL='unclosed")
	wantServer(t, "builtin")
}

func TestErrorsQuoteNoKey(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\nLLM_API_KEY=\"secret":   "line 2",
		"a-b\nLLM_API_KEY=secret":     "line 1",
		"LLM_BASE_URL=me:secret@host": "http://",
	} {
		inNewHome(t, "", text)
		if _, err := Defaults().ReadVariables(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

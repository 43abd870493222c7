package webui

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"saysh/safety"
)

func fetch(t *testing.T, method, url string, header map[string]string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(header["Host"], request.Host)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response, string(body)
}

func TestWhoIsLetIn(t *testing.T) {
	s := serve(t, map[string]string{"work/a.txt": ""})
	cookie := s.cookieName() + "=" + s.cookie
	for _, c := range []struct {
		method, path string
		header       map[string]string
		want         int
	}{
		{"GET", "/", nil, 401},
		{"GET", "/main.js", nil, 401},
		{"GET", "/open?ticket=", nil, 401},
		{"GET", "/api/watch", nil, 401},
		{"GET", "/", map[string]string{"Cookie": cookie}, 200},
		{"POST", "/api/files", map[string]string{"Cookie": cookie, secretHeader: s.cookie}, 401},
		{"POST", "/api/files", map[string]string{secretHeader: s.secret, "Origin": "http://" + s.host}, 200},
		{"POST", "/api/files", map[string]string{secretHeader: s.secret, "Origin": "http://127.0.0.1:1"}, 403},
		{"POST", "/api/files", map[string]string{secretHeader: s.secret, "Origin": "null"}, 403},
		{"POST", "/api/files", map[string]string{secretHeader: s.secret, "Host": "rebound.example"}, 403},
	} {
		response, body := fetch(t, c.method, "http://"+s.host+c.path, c.header)
		if response.StatusCode != c.want || strings.Contains(body, s.secret) || response.Header.Get("Content-Security-Policy") != policy {
			t.Errorf("%+v: got %s: %s", c, response.Status, body)
		}
	}
}

func TestTheOpenerGetsAPrivateFileWhoseLinkWorksOnce(t *testing.T) {
	s := serve(t, map[string]string{"work/a.txt": ""})
	bin := t.TempDir()
	for _, name := range []string{"xdg-open", "open"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho \"$@\" > \"$HOME/opened\"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	voided, link := s.Link(), s.Link()
	if err := s.OpenBrowser(link); err != nil {
		t.Fatal(err)
	}
	var arguments []byte
	for deadline := time.Now().Add(patience); len(arguments) == 0 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		arguments, _ = os.ReadFile(filepath.Join(os.Getenv("HOME"), "opened"))
	}
	launcher := strings.TrimSpace(string(arguments))
	if info, err := os.Stat(launcher); err != nil || info.Mode() != 0o600 {
		t.Fatalf("the opener got %q: %v", launcher, err)
	}
	for i, url := range []string{voided, link, link} {
		if _, body := fetch(t, "GET", url, nil); strings.Contains(body, s.secret) != (i == 1) {
			t.Errorf("try %d: %s", i, body)
		}
	}
	if _, err := os.Stat(launcher); err == nil {
		t.Error("the file outlived its link")
	}
}

func TestTheFileBrowserStaysInBounds(t *testing.T) {
	s := serve(t, map[string]string{"work/pay/list.csv": "x", "work/big": strings.Repeat("x", 2*maxFileBytes), "outside": "x"})
	top := s.agent.Workspace.Dir
	_, err := safety.EditRules(safety.RulesFile(), func(r *safety.Rules) error { return r.Block("pay", s.agent.Workspace.Env()) })
	if err := cmp.Or(err, os.Symlink("..", top+"/up"), os.Symlink("pay", top+"/shortcut"), syscall.Mkfifo(top+"/pipe", 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"../outside", "up/outside", "pay", "pay/list.csv", "shortcut/list.csv"} {
		if v, err := s.browse(params{Path: []byte(path)}); err == nil {
			t.Errorf("%s shows %+v", path, v)
		}
	}
	for path, want := range map[string]string{"pipe": "not an ordinary file", "big": "the first"} {
		if v, err := s.browse(params{Path: []byte(path)}); err != nil || !strings.Contains(v.(*view).Remark, want) {
			t.Errorf("%s: no %q, %v", path, want, err)
		}
	}
}

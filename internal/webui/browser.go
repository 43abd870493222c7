package webui

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"saysh/internal/files"
)

// OpenBrowser shows a Link in the default browser. Every user can read the
// browser's command line, so that names a private file which leads to the link.
func (a *access) OpenBrowser(link string) error {
	path, err := a.writeLauncher(link)
	if err != nil {
		return err
	}
	program := "xdg-open"
	if runtime.GOOS == "darwin" {
		program = "open"
	}
	opener := exec.Command(program, path)
	opener.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl+C here must not close the browser
	if err := opener.Start(); err != nil {
		return fmt.Errorf("cannot start a browser: %w", err)
	}
	go opener.Wait()
	return nil
}

func (a *access) writeLauncher(link string) (path string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.launcher = filepath.Join(files.RuntimeDir(), fmt.Sprintf("ui-%d.html", os.Getpid()))
	html := fmt.Appendf(nil, `<!doctype html><meta http-equiv="refresh" content="0;url=%[1]s"><a href="%[1]s">Open saysh</a>`, link)
	return a.launcher, files.WritePrivate(a.launcher, html)
}

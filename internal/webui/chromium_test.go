package webui

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const patience = 90 * time.Second

var closeChromium = func() {}

// chromium is shared, as it is slow to start.
var chromium = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "saysh-chromium")
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Env("HOME="+home),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, quit := chromedp.NewContext(allocator)
	closeChromium = func() { quit(); release(); os.RemoveAll(home) }
	return browser, chromedp.Do(browser)
})

// A tab fails its test on the first thing that goes wrong.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("needs chromium")
	}
	browser, err := chromium()
	if err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, patience)
	t.Cleanup(cancel)
	return tab{t, ctx}
}

// openPage comes in as a user does, from the file that the desktop's opener is
// given. Anything but a failed request in the page's console fails the test.
func openPage(t *testing.T, s *Server) tab {
	t.Helper()
	b := newTab(t)
	listening, stop := context.WithCancel(b.ctx)
	messages, ended := chromedp.Console(listening), make(chan struct{})
	go func() {
		defer close(ended)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.Source != "network" {
				t.Errorf("console: %v", m)
			}
		}
	}()
	t.Cleanup(func() { stop(); <-ended })
	launcher, err := s.writeLauncher(s.Link())
	if err != nil {
		t.Fatal(err)
	}
	_ = chromedp.Do(b.ctx, chromedp.Navigate("file://"+filepath.ToSlash(launcher))) // the redirect may cut it short
	b.see("#place", "~/work")
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// until waits for a script to be true, through any navigation.
func (b tab) until(script string) {
	b.Helper()
	var page string
	for ; b.ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if done, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+script+")")); done {
			return
		}
		if text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText")); err == nil {
			page = text
		}
	}
	b.Fatalf("never true: %s\n%.3000s", script, page)
}

func (b tab) see(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text))
}

func (b tab) click(selector string) {
	b.Helper()
	b.see(selector, "")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// enter types a line into a field.
func (b tab) enter(selector, text string) {
	b.Helper()
	b.do(chromedp.SetValue(chromedp.CSS(selector), text), chromedp.SendKeys(chromedp.CSS(selector), "\r"))
}

func (b tab) send(message string) {
	b.Helper()
	b.see("#send", "")
	b.enter("#message", message)
}

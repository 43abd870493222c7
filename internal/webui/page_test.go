package webui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"saysh/internal/sandboxtest"
	"saysh/safety/sandbox"
)

func TestFromRequestToApprovalToUndo(t *testing.T) {
	sandboxtest.NeedTier(t, sandbox.Masks)
	s := serve(t, map[string]string{"work/a.txt": "alpha\n"})
	b := openPage(t, s)
	b.until(`location.href === location.origin + "/" && document.cookie === ""`)

	b.send("cat a.txt, then mv a.txt b.txt")
	b.see("[data-status=done] .output", "alpha")
	b.see("[data-status=waiting] .changes", "b.txt")
	b.see("[data-status=waiting] .explanation", "move")
	if s.holds("b.txt") {
		t.Fatal("moved before the approval")
	}
	b.click(".approve")
	b.see("#files", "b.txt")
	b.see("#send", "")
	b.click(".undo")
	b.see(".status", "Undone")
	if s.holds("b.txt") || !s.holds("a.txt") {
		t.Error("the undo did nothing")
	}

	b.click("#history-tab")
	b.see("#entries", "cat a.txt")
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "mv"))
	b.until(`document.querySelectorAll("#entries code").length === 1`)
}

func TestAReloadInMidTaskAndARejectionByKeyboard(t *testing.T) {
	s := serve(t, map[string]string{"work/a.txt": "alpha\n"})
	b := openPage(t, s)
	b.send("touch b.txt, then rm a.txt, then touch c.txt")
	b.see("[data-status=waiting]", "touch b.txt")
	b.until(`window.old = true`)
	b.do(chromedp.Reload())
	b.until(`!window.old`)
	b.see("[data-status=waiting]", "touch b.txt")

	b.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(kb.ModifierAlt)))
	b.see("[data-status=waiting]", "rm a.txt")
	b.do(chromedp.KeyEvent("\r"), chromedp.KeyEvent("r", chromedp.KeyModifiers(kb.ModifierAlt)))
	b.see("[data-status=rejected]", "rm a.txt")
	b.see(".agent", "touch c.txt")
	if !s.holds("a.txt") || !s.holds("b.txt") || s.holds("c.txt") {
		t.Error("the files do not follow the answers")
	}
}

func TestTheKeyApprovesOnlyWhatIsOnTheScreen(t *testing.T) {
	s := serve(t, map[string]string{"work/a.txt": ""})
	b := openPage(t, s)
	b.do(chromedp.EmulateViewport(380, 500))
	b.send("seq 50, then seq 60, then rm a.txt")
	b.see("[data-status=waiting]", "rm a.txt")
	b.until(`(scroller.scrollTop = 0) === 0`)
	b.until(`(document.querySelector(".approve").onclick = () => window.presses = (window.presses ?? 0) + 1) && true`)
	approve := chromedp.KeyEvent("a", chromedp.KeyModifiers(kb.ModifierAlt))
	b.do(approve)
	b.until(`scroller.scrollTop > 0 && !window.presses`)
	b.do(approve)
	b.until(`window.presses === 1`)
}

func TestARuleAddedInThePageStopsTheNextStep(t *testing.T) {
	b := openPage(t, serve(t, map[string]string{"work/pay/list.csv": "porter\n"}))
	b.send("touch a.txt, then cat pay/list.csv")
	b.see(".approve", "")
	b.click("#rules-tab")
	b.enter("#block", "pay")
	b.see("#blocked", "work/pay")
	b.until(`!document.querySelector("#blocked .risk")`)
	b.click(".approve")
	b.see("[data-status=refused]", "which is blocked")
	b.until(`!document.body.textContent.includes("porter")`)

	b.click("#blocked button")
	b.until(`!document.querySelector("#blocked li")`)
	b.send("cat pay/list.csv")
	b.see(".output", "porter")
	b.enter("#block", "pya")
	b.see("#blocked", "not found")
}

func TestNamesAndOutputStayText(t *testing.T) {
	const name = "<img src=x onerror=alert(1)>"
	b := openPage(t, serve(t, map[string]string{"work/" + name: "<b>bold</b>\u202e\n"}))
	b.see("#files .name", name)
	b.click("#files .file")
	b.see("#files pre", `<b>bold</b>\u202e`)
	b.send("ls, then rm '" + name + "'")
	b.see(".output", name)
	b.see("[data-status=waiting] .command", name)
	b.click(".reject")
	b.click("#history-tab")
	b.see("#entries", name)
	b.until(`!document.querySelector("main img, aside img, b")`)
}

func TestEndlessCommandsLeaveThePageResponsive(t *testing.T) {
	b := openPage(t, serve(t, map[string]string{"work/a.txt": "alpha\n"}))
	b.send("yes")
	b.see(`[data-status="cut off"]`, "bytes left out")
	b.send("tail -f a.txt")
	b.see("[data-status=running] .output", "alpha")
	b.click("#files .file")
	b.see("#files pre", "alpha")
	b.click("#stop")
	b.see("[data-status=stopped]", "tail -f")
}

func TestABrowserWithoutTheSecretOrOnAnotherOrigin(t *testing.T) {
	s := serve(t, map[string]string{"work/a.txt": ""})
	b := newTab(t)
	b.do(chromedp.Navigate("http://" + s.host))
	b.see("body", "needs a link")
	b.do(chromedp.Navigate(s.Link()))
	b.see("#place", "~/work")

	// This one has the cookie, as any port does, and is even given the secret.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><script type="module">
			const send = (options) => fetch("http://%s/api/send", {method: "POST", body: '{"text": "ls"}', credentials: "include", ...options});
			await Promise.allSettled([send({mode: "no-cors"}), send({headers: {%q: %q}})]);
			document.body.textContent = "stored: " + localStorage.getItem("secret");
		</script>`, s.host, secretHeader, s.secret)
	}))
	defer other.Close()
	b.do(chromedp.Navigate(other.URL))
	b.see("body", "stored: null")
	if update, err := s.agent.Watch(t.Context(), 0); len(update.Cards) > 0 || err != nil {
		t.Errorf("got %+v, %v", update, err)
	}
}

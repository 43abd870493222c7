package webui

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"os"
	"sync"
)

const (
	secretHeader = "Saysh-Secret"
	policy       = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
	notLetIn = "This page needs a link from saysh ui, and each link works once.\nPress Enter in the terminal where saysh ui runs to get a new one."
)

// access decides who is let in. A link holds a ticket, which buys two things
// once. The secret opens the API; the page keeps it in storage that belongs to
// its port, and sends it as a header. The cookie opens only the page's fixed
// files, because a browser gives it to every port on this host.
type access struct {
	host           string
	secret, cookie string

	mu       sync.Mutex
	ticket   string
	launcher string // the file that holds the ticket, if any
}

func newAccess(host string) *access {
	return &access{host: host, secret: rand.Text(), cookie: rand.Text()}
}

// Link returns a new address that opens the page once, and voids the last.
func (a *access) Link() string {
	a.voidTicket()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.ticket = rand.Text()
	return "http://" + a.host + "/open?ticket=" + a.ticket
}

func (a *access) voidTicket() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.spend()
}

func (a *access) redeem(ticket string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	valid := matches(ticket, a.ticket)
	if valid {
		a.spend()
	}
	return valid
}

func (a *access) spend() {
	if a.launcher != "" {
		_ = os.Remove(a.launcher) // what it holds is now worthless
	}
	a.ticket, a.launcher = "", ""
}

func matches(given, want string) bool {
	return want != "" && subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

// cookieName has the port in it, so that two servers do not replace each other's.
func (a *access) cookieName() string {
	_, port, _ := net.SplitHostPort(a.host)
	return "saysh-" + port
}

func (a *access) hasCookie(r *http.Request) bool {
	cookie, err := r.Cookie(a.cookieName())
	return err == nil && matches(cookie.Value, a.cookie)
}

// open trades a ticket for the page with the secret in it.
func (a *access) open(w http.ResponseWriter, r *http.Request) {
	switch {
	case a.redeem(r.URL.Query().Get("ticket")):
		// Not Strict, which would withhold it on a reload of a page that a file opened.
		http.SetCookie(w, &http.Cookie{Name: a.cookieName(), Value: a.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		html, _ := page.ReadFile("page/index.html") // it is embedded
		w.Write(bytes.Replace(html, []byte(`name="secret" content="`), []byte(`name="secret" content="`+a.secret), 1))
	case a.hasCookie(r):
		http.Redirect(w, r, "/", http.StatusSeeOther)
	default:
		http.Error(w, notLetIn, http.StatusUnauthorized)
	}
}

func (a *access) needCookie(next http.Handler) http.Handler { return only(a.hasCookie, next) }

func (a *access) needSecret(next http.Handler) http.Handler {
	return only(func(r *http.Request) bool { return matches(r.Header.Get(secretHeader), a.secret) }, next)
}

func only(admitted func(*http.Request) bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !admitted(r) {
			http.Error(w, notLetIn, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// sameOrigin turns away other sites, and other names for this address.
func (a *access) sameOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if origin := r.Header.Get("Origin"); r.Host != a.host || origin != "" && origin != "http://"+a.host {
			http.Error(w, "saysh answers only its own page", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

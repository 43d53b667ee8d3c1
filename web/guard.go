//go:build !js

package web

import (
	"crypto/subtle"
	"net/http"
	"strings"
	"sync/atomic"
)

// pagePolicy lets the page run only its own code. It may connect elsewhere because users type in
// CDP addresses, and the debugged page's server holds sources.
const pagePolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data:; connect-src 'self' blob: ws: wss: http: https:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard admits only requests from the page that this run opened, and strips the token from their paths.
//
// The token is part of the path and never a cookie: browsers share cookies between the ports of a
// host, and the debugged page is often on another port of this one.
type guard struct {
	port  string
	token string
	// ticket leads to the token once. It goes on a browser's command line, which other users can read.
	ticket     string
	ticketUsed atomic.Bool
	next       http.Handler
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")

	token, _, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case r.Host != "127.0.0.1:"+g.port && r.Host != "localhost:"+g.port:
		http.Error(w, "wasmscope answers only at 127.0.0.1:"+g.port, http.StatusForbidden)
	case sameSecret(token, g.ticket) && !g.ticketUsed.Swap(true):
		http.Redirect(w, r, "/"+g.token+"/", http.StatusFound)
	case !sameSecret(token, g.token):
		http.Error(w, "Open the whole address that `wasmscope serve` printed last. It is a new one for each run.\n"+
			"Your breakpoints and watches will be there.", http.StatusForbidden)
	case !fromOwnPage(r) && !opensPage(r, token):
		http.Error(w, "wasmscope answers only its own page", http.StatusForbidden)
	case !inFolder:
		http.Redirect(w, r, "/"+g.token+"/", http.StatusFound)
	default:
		http.StripPrefix("/"+g.token, g.next).ServeHTTP(w, r)
	}
}

// fromOwnPage reports that no browser marked the request as another origin's.
func fromOwnPage(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin == "http://"+r.Host
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "" || site == "same-origin" || site == "none"
}

// opensPage reports a click on the printed address, which may be in a terminal that is itself a web page.
func opensPage(r *http.Request, token string) bool {
	return r.Method == http.MethodGet && r.URL.Path == "/"+token+"/" &&
		r.Header.Get("Sec-Fetch-Dest") == "document" && r.Header.Get("Sec-Fetch-User") == "?1"
}

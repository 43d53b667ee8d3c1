//go:build !js

package web

import (
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/wasmscope/wasmscope/symbols"
)

const maxRedirects = 5

var errOtherOrigin = errors.New("it is not on the target's origin, nor one that --debug or --source-map names")

// proxy fetches modules, debug files and sources for the page, which CORS keeps from reading them
// itself. URLs come from modules, so only the origins of the target, of its modules and of the
// user's flags are asked, and never with cookies.
type proxy struct {
	origins sync.Map
}

// allow admits the origin of address.
func (p *proxy) allow(address string) {
	if origin := symbols.Origin(address); origin != "" {
		p.origins.Store(origin, true)
	}
}

func (p *proxy) check(next *http.Request, earlier []*http.Request) error {
	if _, ok := p.origins.Load(symbols.Origin(next.URL.String())); !ok {
		return errOtherOrigin
	}
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	return nil
}

// ServeHTTP sends what ?url= holds.
func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	response, err := p.get(r)
	if err != nil {
		status := http.StatusBadGateway
		if errors.Is(err, errOtherOrigin) {
			status = http.StatusForbidden
		}
		http.Error(w, err.Error(), status)
		return
	}
	defer response.Body.Close()
	markInert(w)
	for _, name := range []string{"Accept-Ranges", "Content-Length", "Content-Range", "ETag", "Last-Modified"} {
		if value := response.Header.Get(name); value != "" {
			w.Header().Set(name, value)
		}
	}
	w.WriteHeader(response.StatusCode)
	if _, err := io.Copy(w, response.Body); err != nil {
		panic(http.ErrAbortHandler) // A clean end would pass half a file off as whole.
	}
}

func (p *proxy) get(r *http.Request) (*http.Response, error) {
	request, err := http.NewRequestWithContext(r.Context(), http.MethodGet, r.URL.Query().Get("url"), nil)
	if err != nil {
		return nil, errOtherOrigin
	}
	if err := p.check(request, nil); err != nil {
		return nil, err
	}
	if part := r.Header.Get("Range"); part != "" {
		request.Header.Set("Range", part)
	}
	return (&http.Client{CheckRedirect: p.check}).Do(request)
}

//go:build !js

// Package web serves the standalone debugger page, whose own logic is package page. It launches or
// attaches to a target, relays the DevTools protocol, and gives the page debug files and sources.
//
// The relay controls a browser and the server reads local files, so each has its guard: see
// guard.go, files.go, proxy.go and filter.go.
package web

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/web/page"
)

const headerTimeout = 30 * time.Second

// Config says what a server offers.
type Config struct {
	// Site holds the page's files.
	Site fs.FS
	// Port is on loopback. Zero takes a free one.
	Port int
	// Launch names the target. With neither Target nor Attach, the bundled example is offered.
	Launch launch.Options
	// Search is where debug files and sources are. The page can read nothing else but the
	// target's own folder or origin.
	Search symbols.Search
	// SavedFolder keeps breakpoints and watches.
	SavedFolder string
}

// Server is the page's server, listening on loopback.
type Server struct {
	// URL is the page's address. It holds this run's token, without which nothing is served.
	URL string
	// OneTimeURL leads to URL once, and is the one to hand to another program.
	OneTimeURL string

	listener net.Listener
	handler  http.Handler
	relay    *relay
	store    store
}

// Listen takes the port and starts the target, so that what is wrong with either is said at once.
// The caller must go on to [Server.Serve].
func Listen(ctx context.Context, config Config) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(config.Port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port", err)
	}
	s := &Server{listener: listener, relay: &relay{origins: new(proxy)}, store: store(config.SavedFolder)}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	g, origin := &guard{port: port, token: rand.Text(), ticket: rand.Text()}, "http://"+listener.Addr().String()
	s.URL, s.OneTimeURL = origin+"/"+g.token+"/", origin+"/"+g.ticket
	if s.relay.targets, err = openTargets(ctx, config.Launch, s.URL); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.handler, g.next = g, s.routes(config)
	return s, nil
}

func (s *Server) routes(config Config) http.Handler {
	targets, search := s.relay.targets, config.Search
	search.Folders = slices.Concat(search.Folders, targets.folders())
	places := append(placesOf(search), targets.file)
	for _, place := range places {
		s.relay.origins.allow(place)
	}
	files := newRoots(places)

	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(config.Site))
	mux.HandleFunc("GET /server.json", func(w http.ResponseWriter, _ *http.Request) {
		sendJSON(w, page.Setup{Served: true, Search: search, Target: targets.named})
	})
	mux.HandleFunc("GET /targets", targets.serveList)
	mux.Handle("GET /relay", s.relay)
	mux.HandleFunc("GET /file", files.serveFile)
	mux.HandleFunc("GET /list", files.serveList)
	mux.Handle("GET /fetch", s.relay.origins)
	mux.Handle("POST /saved", s.store)
	return mux
}

// placesOf lists the URLs of all that a search names.
func placesOf(search symbols.Search) []string {
	places := slices.Concat(search.Folders, search.Debug)
	for _, debug := range search.Debug {
		places = append(places, debug+".dwp")
	}
	for _, library := range search.Libraries {
		places = append(places, library.Folder)
	}
	for _, rule := range search.SourceMap {
		if url, err := symbols.PathURL(rule.To); err == nil {
			places = append(places, url)
		}
	}
	return places
}

// ServeHTTP serves the page, its files and the relay.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// Serve answers requests until ctx ends, and then ends whatever was launched.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: headerTimeout}
	defer s.relay.close()
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func sendJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // A reader that has left needs no answer.
}

// Package page is the logic of the standalone debugger page. It runs in the page's Worker, takes
// what the user does as commands, and answers with HTML and marks for the source view. Variables,
// byte maps and the other panes that the DevTools sidebar has too are package panel's.
package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/view/panel"
)

// Page is one open debugger page. Its methods may block, and are safe for concurrent use.
type Page struct {
	ctx    context.Context
	host   Host
	server server

	// mu guards the rest, and each workspace's state. It is never held while waiting, nor while
	// changing the model or the panel, whose observers take it.
	mu      sync.Mutex
	screen  screen
	picker  picker
	problem string     // the last command's failure
	work    *workspace // nil until something is chosen
	trace   string     // what was pasted; the field keeps it from one workspace to the next
}

// Start shows the first screen of the page at a URL, and connects to the server's target if it has one.
// The page lasts as long as ctx.
func Start(ctx context.Context, host Host, address string) *Page {
	address, chosen, _ := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	p := &Page{ctx: ctx, host: host, server: server{host: host, base: address[:strings.LastIndex(address, "/")+1]}}
	// Without an answer this is a static host that lacks the file, which changes nothing.
	_ = p.server.getJSON(ctx, "server.json", &p.server.Setup)
	host.Show(Update{Shortcuts: shortcuts, Regions: map[string]string{"keys": renderShortcuts().String()}})
	if target := p.server.Target; target != nil && chosen == "" {
		p.debug(choice{Target: *target})
	} else {
		p.report(p.pick(ctx))
		p.choose(chosen)
	}
	return p
}

// Do carries out a command, and shows its failure.
func (p *Page) Do(ctx context.Context, c Command) {
	switch c.Name {
	case "pick":
		p.report(p.pick(ctx))
	case "back":
		p.change(func() { p.picker.open = false })
	case "disconnect":
		p.disconnect()
	case "choose":
		p.choose(c.Text)
	case "connect":
		p.connect(ctx, c.Text)
	case "dismiss":
		p.change(func() { p.problem = "" })
	default:
		if w := p.current(); w != nil {
			p.report(w.do(c))
		}
	}
}

// Act passes on what the user did in one of the panel's sections.
func (p *Page) Act(action panel.Action) {
	if w := p.current(); w != nil {
		w.panel.Do(w.ctx, action)
	}
}

func (p *Page) current() *workspace {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.work
}

func (p *Page) report(err error) {
	// Work is cancelled only because the user has gone on to something else.
	if err != nil && !errors.Is(err, context.Canceled) {
		p.change(func() { p.problem = err.Error() })
	}
}

// change edits the state and shows the result.
func (p *Page) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	p.render()
	if update, changed := p.screen.flush(); changed {
		p.host.Show(update)
	}
}

// read looks at the state.
func (p *Page) read(look func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	look()
}

// server is the one that the page came from. A static host is not Served.
type server struct {
	Setup
	host Host
	base string // the page's folder
}

// isOwnPage tells this page, which cannot debug itself, from others in its folder.
func (s *server) isOwnPage(url string) bool {
	url, _, _ = strings.Cut(url, "#")
	url, _, _ = strings.Cut(url, "?")
	return url == s.base || url == s.base+"index.html"
}

// explainSilence says why the server took no connection.
func (s *server) explainSilence(ctx context.Context) error {
	if response, err := s.host.Get(ctx, s.base+"server.json", "", nil); err == nil && response.Status == statusForbidden {
		return Farewell{Reason: errNewServer.Error()}
	}
	return errNoServer
}

func (s *server) getJSON(ctx context.Context, path string, result any) error {
	response, err := s.host.Get(ctx, s.base+path, "", nil)
	if err != nil {
		return errNoServer
	}
	if err := refusalIn(response); err != nil {
		return err
	}
	body, err := response.Body.All()
	if err == nil {
		err = json.Unmarshal(body, result)
	}
	if err != nil {
		return fmt.Errorf("cannot read the server's answer: %w", err)
	}
	return nil
}

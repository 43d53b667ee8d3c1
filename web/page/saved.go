package page

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
)

const (
	// addressPoll is how often an attached target is asked which program it runs.
	addressPoll = 200 * time.Millisecond
	// addressTimeout bounds the wait for Node's answer to that.
	addressTimeout = 5 * time.Second
)

// programs gives each program that a target runs its own breakpoints and watches. An attached tab
// can go to another app, and one port can serve several Node programs in turn.
type programs struct {
	*workspace

	mu      sync.Mutex
	current string            // the address of the program whose list is on show, without any query
	keys    map[string]string // by address, where that is not the key itself
}

// restore takes up the saved list of the target's program, unless that has yet to say which it is.
func (w *workspace) restore() *programs {
	p := &programs{workspace: w, keys: map[string]string{}}
	if w.target.isBareNode() {
		return p
	}
	_ = w.model.Keep(w.ctx, w.storage(w.target.Key)) // The banner shows a failure.
	if first := w.target.Breakpoint; first != "" && len(w.model.Breakpoints()) == 0 {
		_, err := w.model.AddBreakpoint(w.ctx, debugger.BreakpointSpec{Location: first})
		w.page.report(err)
	}
	return p
}

// isBareNode reports whether all that is known of the target is Node's socket.
func (c *choice) isBareNode() bool { return c.direct && !strings.Contains(c.ID, "/devtools/") }

// storage returns the place of the breakpoints and watches that are saved under a key.
func (w *workspace) storage(key string) inspect.Storage {
	at := func(key string, served bool) inspect.Swap {
		return func(ctx context.Context, expected, next string) (inspect.Swapped, error) {
			return w.page.host.Swap(ctx, SwapRequest{Key: key, Served: served, Expected: expected, Next: next})
		}
	}
	return inspect.Storage{Store: at(key, w.page.server.Served), Drafts: at("draft "+key, false)}
}

// beforeStart is debugger.Options.BeforeStart. It puts the right list in place before a module runs.
func (p *programs) beforeStart(ctx context.Context, module *debugger.Module) {
	if l, _ := p.state(); l.session != nil {
		p.look(ctx, l.session)
	}
	p.model.BeforeStart(ctx, module)
}

// watch keeps the list in step with the session's program, until ctx ends.
func (p *programs) watch(ctx context.Context, session *debugger.Session) {
	for ctx.Err() == nil && !p.look(ctx, session) {
		time.Sleep(addressPoll)
	}
}

// look changes to the list of the session's program, and reports that this cannot change any more.
func (p *programs) look(ctx context.Context, session *debugger.Session) (settled bool) {
	target := session.Target()
	if target.Launched {
		return true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, addressTimeout)
	defer cancel()
	at := session.Address(ctx)
	if p.current == "" && !p.target.isBareNode() {
		// Node's list of targets may spell its script differently.
		if p.current = withoutQuery(p.target.Key); target.Node {
			p.current = at.URL
		}
		p.keys[p.current] = p.target.Key
	}
	address := withoutQuery(at.URL)
	if isErrorPage := strings.HasPrefix(address, "chrome-error:"); address == "" || isErrorPage {
		return false
	}
	before := cmp.Or(p.keys[p.current], p.current)
	if address != p.current && address == withoutQuery(at.From) {
		p.keys[address] = before // The app gave itself this address, and was reloaded.
	}
	if key := cmp.Or(p.keys[address], address); key != before {
		storage := p.storage(key)
		if p.target.isBareNode() {
			storage.Store = inheriting{storage.Store, p.storage(p.target.Key).Store}
		}
		_ = p.model.Keep(p.ctx, storage) // The banner shows a failure.
		p.page.change(func() { p.title = address })
	}
	p.current = address
	return target.Node
}

func withoutQuery(url string) string {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		return url[:i]
	}
	return url
}

// inheriting is a store that starts as a copy of another. A Node program inherits the list that was
// saved for its port, which is how the first release kept them.
type inheriting struct{ own, inherited inspect.Store }

// Update implements [inspect.Store].
func (s inheriting) Update(ctx context.Context, change func(string) (string, error)) error {
	return s.own.Update(ctx, func(text string) (_ string, err error) {
		if text == "" {
			err = s.inherited.Update(ctx, func(old string) (string, error) {
				text = old
				_, err := inspect.ParseSaved(old)
				return old, err
			})
		}
		if err != nil {
			return "", err
		}
		return change(text)
	})
}

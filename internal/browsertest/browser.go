//go:build !js

// Package browsertest drives a real headless Chromium as a user would, for the tests of the
// extension and the standalone page. Every helper waits for its condition, and ends the test if
// that does not come about.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/launch"
)

const (
	// patience is generous, since only a failing test waits it out. $WASMSCOPE_PATIENCE, such as 10s, overrides it.
	patience     = 90 * time.Second
	pollInterval = 40 * time.Millisecond
)

// Browser is a Chromium that lasts until its test ends.
type Browser struct {
	t    testing.TB
	conn *cdp.Conn
	// Close ends it before then.
	Close func()
}

// Target is a tab, frame or worker.
type Target struct {
	ID   string `json:"targetId"`
	Type string `json:"type"`
	URL  string `json:"url"`
}

// Start starts a browser with a fresh profile.
func Start(t testing.TB, options launch.ChromeOptions) *Browser {
	t.Helper()
	chrome, err := launch.StartChrome(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(chrome.Close)
	transport, err := chrome.Dial(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return &Browser{t: t, conn: cdp.NewConn(transport), Close: chrome.Close}
}

// For returns the same browser for use in a subtest.
func (b *Browser) For(t testing.TB) *Browser { return &Browser{t: t, conn: b.conn, Close: b.Close} }

// Call invokes a browser-level method of the DevTools protocol. Params and result may be nil.
func (b *Browser) Call(method string, params cdp.Params, result any) {
	b.t.Helper()
	if err := b.call("", method, params, result); err != nil {
		b.t.Fatal(err)
	}
}

func (b *Browser) call(session cdp.SessionID, method string, params cdp.Params, result any) error {
	return b.callWithin(patience, session, method, params, result)
}

func (b *Browser) callWithin(limit time.Duration, session cdp.SessionID, method string, params cdp.Params, result any) error {
	// Not the test's context, which has ended by the time that clean-ups run.
	ctx, cancel := context.WithTimeoutCause(context.Background(), limit, fmt.Errorf("%s: no reply", method))
	defer cancel()
	if params == nil {
		params = cdp.Params{}
	}
	return b.conn.Call(ctx, session, method, params, result)
}

// NewTab opens a tab, and returns once its navigation to url has committed.
func (b *Browser) NewTab(url string) *Page {
	b.t.Helper()
	var created Target
	b.Call("Target.createTarget", cdp.Params{"url": "about:blank"}, &created)
	page := b.Attach(func(target Target) bool { return target.ID == created.ID })
	page.Call("Page.navigate", cdp.Params{"url": url}, nil)
	return page
}

// Targets lists the browser's targets.
func (b *Browser) Targets() []Target {
	b.t.Helper()
	var all struct{ TargetInfos []Target }
	b.Call("Target.getTargets", nil, &all)
	return all.TargetInfos
}

// Attach waits for a target that matches.
func (b *Browser) Attach(match func(Target) bool) *Page {
	b.t.Helper()
	page := &Page{browser: b, t: b.t, problems: &problems{}}
	Until(b.t, func() error {
		all := b.Targets()
		for _, target := range all {
			if match(target) {
				page.Target = target
				return nil
			}
		}
		return fmt.Errorf("no target matches among %v", all)
	})
	var attached struct{ SessionID cdp.SessionID }
	b.Call("Target.attachToTarget", cdp.Params{"targetId": page.ID, "flatten": true}, &attached)
	page.session = attached.SessionID
	b.t.Cleanup(b.conn.Listen(page.noteProblem))
	page.Call("Runtime.enable", nil, nil)
	return page
}

// Until polls check until it returns nil, and fails the test with its last error if it never does.
func Until(t testing.TB, check func() error) {
	t.Helper()
	if err := poll(check); err != nil {
		t.Fatal(err)
	}
}

func poll(check func() error) error {
	limit, err := time.ParseDuration(os.Getenv("WASMSCOPE_PATIENCE"))
	if err != nil {
		limit = patience
	}
	return PollFor(limit, check)
}

// PollFor calls check until it returns nil or the limit has passed, and returns its last error.
func PollFor(limit time.Duration, check func() error) error {
	deadline := time.Now().Add(limit)
	for {
		err := check()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pollInterval)
	}
}

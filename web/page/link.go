package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
)

// The wait before connecting again doubles between these.
const (
	firstRetry   = 250 * time.Millisecond
	longestRetry = 4 * time.Second
)

// link is the state of the connection to the target.
type link struct {
	greeting Greeting
	session  *debugger.Session // nil unless connected
	exit     *debugger.Exited
	lost     error // why the last connection ended or failed
	retrying bool
}

func (l *link) isRunning() bool { return l.exit == nil && l.lost == nil }

// stayConnected debugs the target for as long as the workspace lasts.
func (w *workspace) stayConnected() {
	w.restore()
	for wait := firstRetry; w.ctx.Err() == nil; wait = min(2*wait, longestRetry) {
		ctx, hangUp := context.WithCancel(w.ctx)
		w.page.change(func() { w.hangUp = hangUp })
		began := time.Now()
		err := w.debugOnce(ctx)
		if time.Since(began) > longestRetry {
			wait = firstRetry
		}
		if ctx.Err() == nil {
			w.awaitRetry(ctx, err, wait)
		}
		if ctx.Err() != nil { // The user asked for a new start.
			w.page.change(func() { w.link = link{} })
		}
		hangUp()
	}
}

// awaitRetry shows why the connection ended. Trying again unasked would be wrong where someone
// closed the program's browser, where it crashes, or where another tab has taken over.
func (w *workspace) awaitRetry(ctx context.Context, cause error, wait time.Duration) {
	farewell, final := errors.AsType[Farewell](cause)
	if final {
		cause = farewell
	} else if errors.Is(cause, cdp.ErrClosed) {
		cause = errors.New("the connection to the target was lost")
	}
	var retry <-chan time.Time
	w.page.change(func() {
		final = final || errors.Is(cause, debugger.ErrCrashed) || errors.Is(cause, debugger.ErrTabClosed) && w.link.greeting.Description.Launched
		w.link.lost, w.link.retrying = cause, !final
	})
	if !final {
		retry = time.After(wait)
	}
	select {
	case <-retry:
	case <-ctx.Done():
	}
}

// debugOnce connects, and follows the program until the connection ends.
func (w *workspace) debugOnce(ctx context.Context) error {
	transport, greeting, err := w.dial(ctx)
	if err != nil {
		return err
	}
	w.page.change(func() { w.link.greeting = greeting })
	session, err := debugger.Attach(ctx, cdp.NewConn(transport), debugger.Options{Target: greeting.Description, Modules: w.cache, BeforeStart: w.model.BeforeStart})
	if err != nil {
		return err
	}
	defer func() {
		session.Close()
		w.page.change(func() { w.link.session, w.place = nil, place{} })
		_ = w.model.Attach(w.ctx, nil) // Without a session nothing can fail.
		w.followSelection()
	}()
	_ = w.model.Attach(ctx, session) // Each breakpoint shows its own failure.
	w.page.change(func() { w.link = link{greeting: greeting, session: session} })
	go func() {
		// A page may stop at a breakpoint before it has loaded, so its events cannot wait for this.
		if err := session.Start(ctx); ctx.Err() == nil && !errors.Is(err, cdp.ErrClosed) {
			w.page.report(err)
		}
	}()
	return w.follow(ctx, session)
}

func (w *workspace) dial(ctx context.Context) (cdp.Transport, Greeting, error) {
	var greeting Greeting
	if w.target.direct {
		greeting.Description.Node = !strings.Contains(w.target.ID, "/devtools/")
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		transport, err := w.page.host.Dial(ctx, w.target.ID)
		return transport, greeting, err
	}
	query := url.Values{"target": {w.target.ID}, "key": {w.target.Key}}
	socket, err := w.page.host.Dial(ctx, "ws"+strings.TrimPrefix(w.page.server.base, "http")+"relay?"+query.Encode())
	if err != nil {
		return nil, greeting, errNoServer
	}
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	transport := relayed{socket}
	first, err := transport.Receive()
	if err = cmp.Or(err, json.Unmarshal(first, &greeting)); err == nil && greeting.Error != "" {
		err = errors.New(greeting.Error)
	}
	if err != nil {
		_ = socket.Close()
	}
	return transport, greeting, err
}

// relayed is a connection through the server, whose farewell becomes its error.
type relayed struct{ cdp.Transport }

func (r relayed) Receive() ([]byte, error) {
	message, err := r.Transport.Receive()
	var farewell Farewell
	if bytes.HasPrefix(message, []byte(`{"farewell":`)) && json.Unmarshal(message, &farewell) == nil {
		return nil, farewell
	}
	return message, err
}

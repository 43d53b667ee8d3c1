package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
)

// The wait before connecting again doubles between these.
const (
	firstRetry   = 250 * time.Millisecond
	longestRetry = 4 * time.Second
	// goneRetry is shorter, since a program that starts again may not wait.
	goneRetry = 500 * time.Millisecond
)

// link is the state of the connection to the target.
type link struct {
	greeting Greeting
	session  *debugger.Session // nil unless connected
	exit     *debugger.Exited
	lost     error // why the last connection ended or failed
	retrying bool
	// awaited is set while the attached program has ended, and the page waits for the next.
	awaited bool
	// idle is set once a request to pause has found no code running.
	idle bool
}

// goneError says that the server finds no such program where it attaches.
type goneError struct{ error }

func (l *link) isRunning() bool { return l.exit == nil && l.lost == nil }

func (l *link) isPausing() bool {
	return l.session != nil && slices.ContainsFunc(l.session.Threads(), func(t *debugger.Thread) bool { return t.State() == debugger.Pausing })
}

func (l *link) isIdle() bool { return l.idle && l.isPausing() }

// canRestart is false for a Node process that someone else started.
func (l *link) canRestart() bool {
	return l.session == nil || !l.greeting.Description.Node || l.greeting.Description.Launched
}

// pause asks the program to stop. Running code does so at once, so a program that does not is idle.
func (w *workspace) pause(session *debugger.Session) error {
	const idleAfter = 700 * time.Millisecond
	w.page.change(func() { w.link.idle = w.link.isIdle() })
	time.AfterFunc(idleAfter, func() { w.page.change(func() { w.link.idle = w.link.isPausing() }) })
	return session.Pause(w.ctx)
}

// stayConnected debugs the target for as long as the workspace lasts.
func (w *workspace) stayConnected() {
	programs := w.restore()
	for wait := firstRetry; w.ctx.Err() == nil; wait = min(2*wait, longestRetry) {
		ctx, hangUp := context.WithCancel(w.ctx)
		w.page.change(func() { w.hangUp = hangUp })
		began := time.Now()
		err := w.debugOnce(ctx, programs)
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
		_, gone := errors.AsType[goneError](cause)
		// A connection straight to Node ends only with its process.
		isNode := w.link.greeting.Description.Node
		if gone = gone || errors.Is(cause, debugger.ErrFinished) || w.target.direct && isNode; gone {
			final = w.target.direct
			cause = explainEnd(cause, isNode, w.target.direct)
			wait = min(wait, goneRetry)
		}
		w.link.lost, w.link.retrying, w.link.awaited = cause, !final, gone
	})
	if !final {
		retry = time.After(wait)
	}
	select {
	case <-retry:
	case <-ctx.Done():
	}
}

func explainEnd(cause error, isNode, isDirect bool) error {
	switch {
	case isNode && isDirect:
		return errors.New("the Node process has ended. A new one prints a new address: connect to that")
	case isNode:
		return errors.New("the Node process has ended. Start the same program again with `--inspect-brk`, and this page connects to it")
	}
	return fmt.Errorf("%w. This page connects when it is open again", cause)
}

// debugOnce connects, and follows the program until the connection ends.
func (w *workspace) debugOnce(ctx context.Context, programs *programs) error {
	transport, greeting, err := w.dial(ctx)
	if err != nil {
		return err
	}
	var earlier Greeting
	w.page.change(func() { earlier, w.link.greeting = w.link.greeting, greeting })
	if earlier.ID != "" && earlier.ID != greeting.ID && greeting.Description.Node {
		w.model.Print("note", "the Node process has started again")
	}
	session, err := debugger.Attach(ctx, cdp.NewConn(transport), debugger.Options{Target: greeting.Description, Modules: w.cache, BeforeStart: programs.beforeStart})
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
	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	go programs.watch(watching, session)
	return w.follow(ctx, session)
}

func (w *workspace) dial(ctx context.Context) (cdp.Transport, Greeting, error) {
	var greeting Greeting
	if w.target.direct {
		greeting.Description.Node = w.target.isBareNode()
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		transport, err := w.page.host.Dial(ctx, w.target.ID)
		return transport, greeting, err
	}
	query := url.Values{"target": {w.target.ID}, "key": {w.target.Key}}
	socket, err := w.page.host.Dial(ctx, "ws"+strings.TrimPrefix(w.page.server.base, "http")+"relay?"+query.Encode())
	if err != nil {
		return nil, greeting, w.page.server.explainSilence(ctx)
	}
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	transport := relayed{socket}
	first, err := transport.Receive()
	if err = cmp.Or(err, json.Unmarshal(first, &greeting)); err == nil && greeting.Error != "" {
		err = errors.New(greeting.Error)
		if greeting.Gone {
			err = goneError{err}
		}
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

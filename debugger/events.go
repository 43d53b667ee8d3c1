package debugger

import (
	"context"
	"fmt"
	"sync"

	"github.com/wasmscope/wasmscope/diagnose/crash"
)

// maxQueuedOutput bounds the program's output that waits for [Session.Next]. What exceeds it is dropped,
// with a [Notice].
const maxQueuedOutput = 256 << 20

// Event is something that happened in the program: one of the types below.
type Event interface{ event() }

type (
	// Stopped says that a thread has stopped, and stays so until it is resumed.
	Stopped struct{ *Stop }
	// Resumed says that a stop is over, whoever ended it. Its frames no longer read anything.
	Resumed struct{ *Stop }
	// ThreadsChanged says that [Session.Threads], or the state of one, has changed without a stop's event.
	ThreadsChanged struct{}
	// Loading says that a module's bytes and debug information are being read. ModulesChanged follows.
	Loading struct {
		URL  string
		Size int64
	}
	// ModulesChanged says that [Session.Modules], or the debug information of one, has changed.
	ModulesChanged struct{}
	// BreakpointChanged says that a breakpoint was added, edited or removed, or binds differently.
	BreakpointChanged struct {
		Breakpoint
		Removed bool
	}
	// Output is text that the program wrote, or a console message with a newline added.
	Output struct {
		Stream string // "stdout" or "stderr"
		Text   string
	}
	// Logged is a logpoint's message.
	Logged struct {
		Breakpoint int
		Thread     *Thread
		Position   Position
		Text       string
	}
	// Uncaught is an exception that nothing caught, and at which there was no stop.
	Uncaught struct {
		Text  string
		Trap  bool // it came out of WebAssembly
		Cause crash.Cause
		Stack []Position
	}
	// Notice is a trouble that the session works around, such as a module that cannot be read.
	Notice struct{ Text string }
	// Navigated says that the tab has left its page. Breakpoints bind again in the next one.
	Navigated struct{}
	// Exited says that a hosted program has ended. Pages never do.
	Exited struct {
		Code   int
		Result string // what an invoked export returned
		// Failure is what ended the program other than its own exit, such as a trap or a missing import.
		Failure string
	}
)

func (Stopped) event()           {}
func (Resumed) event()           {}
func (ThreadsChanged) event()    {}
func (Loading) event()           {}
func (ModulesChanged) event()    {}
func (BreakpointChanged) event() {}
func (Output) event()            {}
func (Logged) event()            {}
func (Uncaught) event()          {}
func (Notice) event()            {}
func (Navigated) event()         {}
func (Exited) event()            {}

// Error makes an exit the error of [Session.Wait].
func (e Exited) Error() string {
	if e.Failure != "" {
		return "the program failed: " + e.Failure
	}
	return fmt.Sprintf("the program exited with status %d", e.Code)
}

// Next returns the next event. Once the session has ended and its events are read, it says why it ended.
func (s *Session) Next(ctx context.Context) (Event, error) {
	for {
		ended := s.ctx.Err() != nil
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if event := s.events.pop(); event != nil {
			return event, nil
		}
		if ended {
			return nil, context.Cause(s.ctx)
		}
		select {
		case <-s.events.arrived:
		case <-s.ctx.Done():
		case <-ctx.Done():
		}
	}
}

// Poll is [Session.Next] without waiting: it returns nil if no event has come.
func (s *Session) Poll() Event { return s.events.pop() }

// Wait returns the next stop, discarding other events. If the program ends first, the error is an [Exited].
func (s *Session) Wait(ctx context.Context) (*Stop, error) {
	for {
		event, err := s.Next(ctx)
		if err != nil {
			return nil, err
		}
		switch event := event.(type) {
		case Stopped:
			return event.Stop, nil
		case Exited:
			return nil, event
		}
	}
}

// eventQueue holds events until [Session.Next] takes them. It never blocks its writer, because that goroutine also
// reads the protocol's replies.
type eventQueue struct {
	arrived chan struct{}

	mu       sync.Mutex
	events   []Event
	output   int
	dropping bool
}

// outputCost estimates the memory that an event holds, if it is of a kind that can flood the queue.
func outputCost(event Event) int {
	const overhead = 64
	switch event := event.(type) {
	case Output:
		return overhead + len(event.Text)
	case Logged:
		return overhead + len(event.Text)
	}
	return 0
}

func (q *eventQueue) push(event Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if cost := outputCost(event); q.output+cost <= maxQueuedOutput {
		q.output += cost
	} else if q.dropping {
		return
	} else {
		q.dropping, event = true, Notice{"the program writes faster than its output is read: some was dropped"}
	}
	q.events = append(q.events, event)
	select {
	case q.arrived <- struct{}{}:
	default:
	}
}

func (q *eventQueue) pop() Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.events) == 0 {
		q.dropping = false
		return nil
	}
	event := q.events[0]
	q.events[0] = nil
	q.events = q.events[1:]
	q.output -= outputCost(event)
	if stopped, ok := event.(Stopped); ok {
		stopped.life.reported.Store(true)
	}
	return event
}

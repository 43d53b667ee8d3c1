package backend

import "context"

// Event is something that happened in a thread: one of the types below.
type Event interface{ event() }

// ThreadKind is "main", "iframe" or "worker".
type ThreadKind string

// The kinds of thread.
const (
	Main   ThreadKind = "main"
	Iframe ThreadKind = "iframe"
	Worker ThreadKind = "worker"
)

type (
	// ThreadStarted is a thread's first event.
	ThreadStarted struct {
		Kind       ThreadKind
		Title, URL string
	}
	// ThreadEnded is a thread's last event, unless the whole program ends first.
	ThreadEnded struct{}
	// ScriptLoaded says that a module was compiled.
	ScriptLoaded struct{ Script Script }
	// PageLeft says that the thread's scripts are gone, and its pause or step with them.
	PageLeft struct{}
	// Paused says that the thread stands still. It ends any earlier pause, with or without a [Resumed].
	Paused struct{ Pause Pause }
	// Resumed says that the thread runs again, whichever client resumed it.
	Resumed struct{}
	// Printed is a console message, with a newline added.
	Printed struct{ Stream, Text string }
	// Reported is what a host of ours says of its program.
	Reported struct{ Payload string }
	// Uncaught is an exception that has reached the top.
	Uncaught struct {
		Thrown
		InWasm bool // the stack holds WebAssembly
		Stack  func(context.Context) []Call
	}
	// Noticed is a trouble that the backend has worked around.
	Noticed struct{ Text string }
	// Ended says that the whole program is gone. After [ErrFinished] it still answers, until it is closed.
	Ended struct {
		Why error
		// Code is the exit status of a process that has finished, as far as it is known.
		Code int
	}
)

func (ThreadStarted) event() {}
func (ThreadEnded) event()   {}
func (ScriptLoaded) event()  {}
func (PageLeft) event()      {}
func (Paused) event()        {}
func (Resumed) event()       {}
func (Printed) event()       {}
func (Reported) event()      {}
func (Uncaught) event()      {}
func (Noticed) event()       {}
func (Ended) event()         {}

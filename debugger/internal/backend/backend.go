// Package backend is what package debugger needs of whatever runs a program. It speaks of threads, scripts
// and code offsets, and knows nothing of a protocol, of DWARF, or of whether the program is live.
//
// A method that takes a context may wait for the program. The others return at once.
package backend

import (
	"context"
	"errors"
	"time"

	"github.com/wasmscope/wasmscope/objfile"
)

// Why a program, a thread or a pause ends.
var (
	ErrCrashed     = errors.New("the tab crashed, perhaps for lack of memory")
	ErrTabClosed   = errors.New("the tab was closed")
	ErrFinished    = errors.New("the Node process has finished")
	ErrThreadEnded = errors.New("the thread has ended")
	ErrResumed     = errors.New("the program has moved on from this stop")
)

// Reply waits until a command has been carried out. The command takes effect even if nobody waits.
type Reply func(context.Context) error

// Done is the reply to a command that needed no work.
func Done(context.Context) error { return nil }

// Program is a tab with its frames and workers, or a process.
type Program interface {
	// Attach reports the main thread, and from then on every event, until the context that the program was
	// made with ends. Each thread's events come in order. The listener must not wait for the program.
	Attach(ctx context.Context, listen func(Thread, Event)) error
	// Start lets the program run.
	Start(ctx context.Context) error
	// Restart runs the program afresh. It calls abandon just before it ends the old run.
	Restart(ctx context.Context, abandon func()) error
	// Restore returns a text of the program's in which stack traces read as they would without checks.
	Restore(text string) string
	// Address returns the URL of the page or the main script, and the tab's URL before that page. Either
	// is empty if unknown.
	Address(ctx context.Context) (url, from string)
	// Close lets go of the program, which runs on without breakpoints.
	Close()
}

// Settings say when a thread pauses, apart from breakpoints and steps.
type Settings struct {
	// Hold makes it pause before the first instruction of each script.
	Hold bool
	// Unheld is the URL of a script that a guest does not hold all the same, or empty.
	Unheld string
	// Exceptions makes it pause at every exception.
	Exceptions bool
	// Checks makes it ask for a twin of each module that it instantiates: see [Instantiating].
	Checks bool
}

// Thread is one thread of execution.
type Thread interface {
	CheckedThread
	// Context ends with the thread, and says why.
	Context() context.Context
	// Configure applies settings. A new thread runs no code until it has had its first.
	Configure(Settings) Reply
	// RequestPause asks for a pause. The request is lost if the thread is paused meanwhile, and may be answered
	// late if another pause overtakes it: see [Pause.Expected].
	RequestPause()
	// CatchUp returns once the thread has acted on what any client sent it earlier.
	CatchUp(ctx context.Context)
	// IsHeld reports whether it waits before a script's first instruction, even if the listener has yet to hear of that.
	IsHeld() bool
	// Evaluate runs JavaScript in the global scope. It lasts for as long as that does, pauses included.
	Evaluate(ctx context.Context, expression string) (any, error)
	// Source returns the text of a JavaScript script, laid out so that the lines of a [Call] count in it.
	Source(ctx context.Context, scriptID string) (string, error)
}

// ScriptInfo is what is known of a module without its bytes.
type ScriptInfo struct {
	URL, PageURL string
	BuildID      string // in hexadecimal, or empty
	Size         int64
	CodeStart    objfile.FileOffset
	// MayEscapeChecks says that the page was running before it got the agent for checks, so it may have asked for an
	// instance unseen. Only a guest can be that late.
	MayEscapeChecks bool
}

// Filter is a JavaScript function, with the arguments to call it with, that says whether a hit needs a pause.
// The zero filter always pauses.
type Filter struct {
	Text, Arguments string
	// Tally, if set, is a word that arrives as a [HitsReported] for each hit that the function lets pass.
	Tally string
}

// Script is a WebAssembly module as one thread knows it. All its instances there share its breakpoints.
type Script interface {
	Info() ScriptInfo
	// Bytes returns the module that the script's offsets refer to.
	Bytes(ctx context.Context) (objfile.Data, error)
	// Started returns when the page, worker or process that runs the script began. It waits while that is busy.
	Started(ctx context.Context) (time.Time, error)
	// SetBreakpoints replaces the script's breakpoints. Each must be on an instruction that can take one.
	SetBreakpoints(map[objfile.CodeOffset]Filter) Reply
}

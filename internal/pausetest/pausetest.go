//go:build !js

// Package pausetest runs test programs to their breakpoints in real V8.
package pausetest

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

// deadline is generous, for a machine that is busy with other tests.
const deadline = 5 * time.Minute

// Run is a program under the debugger. It ends with the test.
type Run struct {
	Session *debugger.Session
	// Context ends with the test, or at a deadline.
	Context context.Context

	t    testing.TB
	stop *debugger.Stop
}

// Start runs a .wasm or .html file in Chrome, or a .js file in Node, with
// breakpoints as the command line takes them.
func Start(t testing.TB, target string, breakpoints ...string) *Run {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	t.Cleanup(cancel)
	launched, err := launch.Start(ctx, launch.Options{Target: target})
	check(t, err)
	t.Cleanup(launched.Close)
	session, err := launched.Debug(ctx, symbols.Options{Fetcher: symbols.LocalFetcher{}})
	check(t, err)
	t.Cleanup(session.Close)
	for _, text := range breakpoints {
		spec, err := debugger.ParseBreakpoint(text)
		check(t, err)
		_, err = session.AddBreakpoint(ctx, spec)
		check(t, err)
	}
	check(t, session.Start(ctx))
	return &Run{Session: session, Context: ctx, t: t}
}

// At runs a program to the first hit of a breakpoint, and returns the innermost frame.
func At(t testing.TB, target, breakpoint string) *dwarfeval.Frame {
	t.Helper()
	return Scope(t, Start(t, target, breakpoint).Next().Frames[0])
}

// Scope returns a frame's variables.
func Scope(t testing.TB, frame *debugger.Frame) *dwarfeval.Frame {
	t.Helper()
	scope, err := frame.Scope()
	check(t, err)
	return scope
}

// Next goes on to the next stop, and fails the test if there is none.
func (r *Run) Next() *debugger.Stop {
	r.t.Helper()
	stop := r.NextOrExit()
	if stop == nil {
		r.t.Fatal("the program exited before the stop that was expected")
	}
	return stop
}

// NextOrExit goes on to the next stop, or returns nil once the program has exited normally.
func (r *Run) NextOrExit() *debugger.Stop {
	r.t.Helper()
	if r.stop != nil {
		check(r.t, r.stop.Resume(r.Context))
	}
	return r.wait()
}

// Step steps from the current stop, and returns the next.
func (r *Run) Step(kind debugger.StepKind) *debugger.Stop {
	r.t.Helper()
	check(r.t, r.stop.Step(r.Context, kind))
	if r.wait() == nil {
		r.t.Fatal("the program exited during a step")
	}
	return r.stop
}

func (r *Run) wait() *debugger.Stop {
	r.t.Helper()
	var err error
	r.stop, err = r.Session.Wait(r.Context)
	if exit, ok := errors.AsType[debugger.Exited](err); ok && exit.Failure == "" {
		err = r.Session.Unbound()
	}
	check(r.t, err)
	return r.stop
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

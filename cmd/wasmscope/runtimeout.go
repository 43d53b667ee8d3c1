//go:build !js

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
)

// lastLookTime is how long a program that has run out of time gets to say where its threads are.
const lastLookTime = 15 * time.Second

// timedOut is no failure for a page from which no number of stops was expected, since a page never ends.
func (r *runner) timedOut(explained bool) error {
	hosted := r.session.Target().Hosted
	where, err := r.printStacks()
	switch {
	case err != nil:
		return err
	case !hosted && explained:
		return nil
	case !hosted && r.maxStops == 0:
		say(r.cmd, "watched the page for %v; --max-stops or --timeout ends a run sooner", r.timeout)
		return nil
	}
	progress := ""
	if r.maxStops > 0 {
		progress = fmt.Sprintf(" with %d of %d stops", r.stops, r.maxStops)
	}
	return fmt.Errorf("timed out after %v%s%s: raise --timeout if the program needs longer", r.timeout, progress, where)
}

// printStacks pauses every thread that is not idle, and prints where it is. It returns that of the first in short.
func (r *runner) printStacks() (where string, err error) {
	ctx, cancel := context.WithTimeout(r.cmd.Context(), lastLookTime)
	defer cancel()
	for _, thread := range r.session.Threads() {
		_ = thread.Pause(ctx) // A thread that has ended has no stack.
	}
	r.session.AwaitHeld(ctx)
	for _, thread := range r.session.Threads() {
		stop := thread.Stop()
		inWasm := func(f *debugger.Frame) bool { return !f.JavaScript }
		// A page is always doing something, and only its WebAssembly is of interest.
		if stop == nil || len(stop.Frames) == 0 || !r.session.Target().Hosted && !slices.ContainsFunc(stop.Frames, inWasm) {
			continue
		}
		if where == "" {
			where = whereIs(stop)
		}
		report := r.read(ctx, stop)
		report.Event = timeoutEvent
		err = errors.Join(err, r.out.stop(report))
	}
	return where, err
}

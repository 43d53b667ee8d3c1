package v8

import (
	"errors"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// armedSite is a breakpoint in V8. One instruction has at most one, however many of the user's share it,
// because removing one of two disarms both.
type armedSite struct {
	id     string
	filter backend.Filter
}

func (sc *script) SetBreakpoints(wanted map[objfile.CodeOffset]backend.Filter) backend.Reply {
	t := sc.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.scripts[sc.id] != sc {
		return backend.Done
	}
	scripts := append([]*script{sc}, sc.twins...)
	for _, each := range scripts {
		each.wanted = wanted
	}
	return t.inTurn(func() (err error) {
		for _, each := range scripts {
			err = errors.Join(err, each.arm())
		}
		return err
	})
}

func (sc *script) wantedSites() map[objfile.CodeOffset]backend.Filter {
	sc.thread.mu.Lock()
	defer sc.thread.mu.Unlock()
	return sc.wanted
}

// arm makes V8's breakpoints in the script those that are wanted, in one round trip.
func (sc *script) arm() error {
	t := sc.thread
	t.mu.Lock()
	wanted, isKnown := sc.wanted, t.scripts[sc.id] == sc
	t.mu.Unlock()
	if !isKnown {
		return nil
	}
	var removals []*cdp.Pending
	for offset, have := range sc.armed {
		if filter, ok := wanted[offset]; !ok || filter != have.filter {
			removals = append(removals, t.start("Debugger.removeBreakpoint", cdp.Params{"breakpointId": have.id}))
			delete(sc.armed, offset)
		}
	}
	additions := map[objfile.CodeOffset]*cdp.Pending{}
	for _, offset := range slices.Sorted(maps.Keys(wanted)) {
		if _, armed := sc.armed[offset]; !armed {
			sc.prepareReports(wanted[offset])
			params := cdp.Params{"location": location{sc.id, sc.pointOf(offset)}, "condition": sc.condition(offset, wanted[offset])}
			additions[offset] = t.start("Debugger.setBreakpoint", params)
		}
	}
	var failures []error
	for _, removal := range removals {
		failures = append(failures, removal.Wait(t.ctx, nil))
	}
	for offset, addition := range additions {
		var reply struct{ BreakpointID string }
		if err := addition.Wait(t.ctx, &reply); err != nil {
			failures = append(failures, err)
		} else {
			sc.armed[offset] = armedSite{reply.BreakpointID, wanted[offset]}
		}
	}
	sc.drainWhileFiltering()
	return errors.Join(failures...)
}

// If the next page loads the same bytes, V8 may give it the same script, with the old page's breakpoints still set.
// They can be removed only once V8 has reported the script again. Before that, a removal makes V8 forget a
// breakpoint's ID, and leaves it pausing the thread for good.

// leaveBreakpoints notes those of a script whose page has gone. It runs within the thread's inTurn.
func (sc *script) leaveBreakpoints() error {
	for _, site := range sc.armed {
		sc.thread.leftBreakpoints[sc.id] = append(sc.thread.leftBreakpoints[sc.id], site.id)
	}
	clear(sc.armed)
	sc.drainWhileFiltering()
	return nil
}

// removeLeftBreakpoints runs within the thread's inTurn, before a new script gets any breakpoint.
func (sc *script) removeLeftBreakpoints() error {
	t := sc.thread
	for _, id := range t.leftBreakpoints[sc.id] {
		t.start("Debugger.removeBreakpoint", cdp.Params{"breakpointId": id})
	}
	delete(t.leftBreakpoints, sc.id)
	return nil
}

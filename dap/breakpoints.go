//go:build !js

package dap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
)

// A breakpointKind is named as the protocol names the reason for a stop at one.
type breakpointKind string

const (
	lineBreakpoint        breakpointKind = "breakpoint"
	functionBreakpoint    breakpointKind = "function breakpoint"
	instructionBreakpoint breakpointKind = "instruction breakpoint"
	dataBreakpoint        breakpointKind = "data breakpoint"
	exceptionBreakpoint   breakpointKind = "exception"
)

// throwFilter is the exception filter for C++ throws.
const throwFilter = "throw"

// A group is the breakpoints that one request replaces: those of one kind, and for lines of one file. Those of
// the launch configuration have the zero group.
type group struct {
	kind breakpointKind
	file string
}

// A breakpoint is one that the editor has asked for. It keeps its ID through restarts.
type breakpoint struct {
	id    int
	group group
	spec  debugger.BreakpointSpec
	// frameID is the frame in which a data breakpoint's expression is meant, if any.
	frameID int
	// refusal is why it cannot be set at all.
	refusal error
	// edited says that its file has been edited since the program started.
	edited bool

	state debugger.Breakpoint // in the session; its ID is 0 while there is none
	told  protocol.Breakpoint
}

type breakpointList struct {
	lastID int
	all    []*breakpoint
}

func (l *breakpointList) bySessionID(id int) *breakpoint {
	if i := slices.IndexFunc(l.all, func(b *breakpoint) bool { return b.state.ID == id }); i >= 0 {
		return l.all[i]
	}
	return nil
}

// hit gives the editor's IDs for the session's, and the kind of the first.
func (l *breakpointList) hit(sessionIDs []int) (ids []int, kind breakpointKind) {
	for _, id := range sessionIDs {
		if b := l.bySessionID(id); b != nil && b.group.kind != "" {
			ids, kind = append(ids, b.id), cmp.Or(kind, b.group.kind)
		} else if b != nil && b.spec.IsWatchpoint() {
			kind = cmp.Or(kind, dataBreakpoint)
		}
	}
	return ids, kind
}

// disarm follows the end of a session.
func (l *breakpointList) disarm() {
	for _, b := range l.all {
		b.state = debugger.Breakpoint{}
	}
}

// forgetEdits follows a restart, for which the edited files have presumably been built.
func (l *breakpointList) forgetEdits() {
	for _, b := range l.all {
		b.edited = false
	}
}

// replace makes some breakpoints the whole of a group. Those that it had already keep their IDs and hit counts.
func (a *adapter) replace(ctx context.Context, g group, wanted []*breakpoint) (any, error) {
	l := &a.breakpoints
	var old, others []*breakpoint
	for _, b := range l.all {
		if b.group == g {
			old = append(old, b)
		} else {
			others = append(others, b)
		}
	}
	for _, b := range wanted {
		b.group = g
		if i := slices.IndexFunc(old, func(o *breakpoint) bool { return o.spec == b.spec && o.frameID == b.frameID }); i >= 0 {
			b.id, b.state = old[i].id, old[i].state
			old = slices.Delete(old, i, i+1)
		} else {
			l.lastID++
			b.id = l.lastID
		}
	}
	l.all = slices.Concat(others, wanted)

	var failures []error
	for _, b := range old {
		if b.state.ID != 0 {
			failures = append(failures, a.run.Load().session.RemoveBreakpoint(ctx, b.state.ID))
		}
	}
	body := protocol.SetBreakpointsResponseBody{Breakpoints: []protocol.Breakpoint{}}
	for _, b := range wanted {
		a.arm(ctx, b)
		b.told = a.describeBreakpoint(b)
		body.Breakpoints = append(body.Breakpoints, b.told)
	}
	return body, errors.Join(failures...)
}

// arm gives the session a breakpoint, unless it has that already.
func (a *adapter) arm(ctx context.Context, b *breakpoint) {
	r := a.run.Load()
	if b.refusal = cmp.Or(b.refusal, b.spec.Check()); r == nil || a.config.NoDebug || b.refusal != nil || b.state.ID != 0 {
		return
	}
	var err error
	if b.spec.IsWatchpoint() {
		b.state, err = a.addWatchpoint(ctx, r, b)
	} else {
		b.state, err = r.session.AddBreakpoint(ctx, b.spec)
	}
	if err != nil {
		b.state.Problem = err.Error()
	}
}

// armAll gives a new session the editor's breakpoints, and those of the launch configuration.
func (a *adapter) armAll(ctx context.Context, configured []debugger.BreakpointSpec) error {
	var wanted []*breakpoint
	for _, spec := range configured {
		wanted = append(wanted, &breakpoint{spec: spec})
	}
	_, err := a.replace(ctx, group{}, wanted)
	for _, b := range a.breakpoints.all {
		a.arm(ctx, b)
	}
	return err
}

func (a *adapter) describeBreakpoint(b *breakpoint) protocol.Breakpoint {
	state := b.state
	described := protocol.Breakpoint{Id: b.id, Verified: len(state.Places) > 0 || state.Watching != nil, Message: cmp.Or(state.Problem, state.Note)}
	switch {
	case b.refusal != nil:
		described.Message = b.refusal.Error()
	case state.ID == 0 && state.Problem == "":
		described.Message = "the program has not started"
	case b.edited && described.Verified:
		described.Message = "this file was edited after the program started, so its lines may not match: build and restart"
	}
	if len(state.Places) == 0 || b.group.kind == exceptionBreakpoint {
		return described
	}
	// An editor that is told of a column, or of another path to its file, moves its mark there.
	place := state.Places[0]
	described.Line, _ = a.position(place.Line, 0)
	if b.group.kind != lineBreakpoint {
		described.Source = a.sourceIn(place.Module, place.File)
	}
	if b.group.kind == instructionBreakpoint {
		described.InstructionReference = a.codeAddress(place.Module, place.Offset)
	}
	return described
}

func (a *adapter) reportBreakpoint(r *run, changed debugger.Breakpoint) {
	b := a.breakpoints.bySessionID(changed.ID)
	if b == nil {
		return
	}
	// The event may be older than the last answer, so the session is asked for the present state.
	for _, state := range r.session.Breakpoints() {
		if state.ID == changed.ID {
			b.state = state
		}
	}
	if now := a.describeBreakpoint(b); b.group.kind != "" && !reflect.DeepEqual(now, b.told) {
		b.told = now
		a.event("breakpoint", protocol.BreakpointEventBody{Reason: "changed", Breakpoint: now})
	}
}

// sayUnbound explains a run that never stopped, since the marks of its breakpoints go when it ends.
func (a *adapter) sayUnbound(r *run) {
	if err := r.session.Unbound(); err != nil && r.stops == 0 {
		a.say(err.Error())
	}
}

func (a *adapter) setBreakpoints(ctx context.Context, arguments protocol.SetBreakpointsArguments) (any, error) {
	file := arguments.Source.Path
	if known := a.sources.byReference(arguments.Source.SourceReference); known != nil {
		file = known.file
	}
	if file == "" {
		return nil, errors.New("setBreakpoints needs the path of a source")
	}
	if arguments.Breakpoints == nil {
		for _, line := range arguments.Lines {
			arguments.Breakpoints = append(arguments.Breakpoints, protocol.SourceBreakpoint{Line: line})
		}
	}
	c := a.client.Load()
	var wanted []*breakpoint
	for _, given := range arguments.Breakpoints {
		spec := inspect.SpecAt(file, max(0, given.Line+shift(c.LinesStartAt1)))
		if given.Column > 0 {
			spec.Location += ":" + strconv.Itoa(given.Column+shift(c.ColumnsStartAt1))
		}
		spec.Condition, spec.Hits, spec.Log = given.Condition, given.HitCondition, given.LogMessage
		wanted = append(wanted, &breakpoint{spec: spec, edited: arguments.SourceModified})
	}
	return a.replace(ctx, group{lineBreakpoint, file}, wanted)
}

func (a *adapter) setFunctionBreakpoints(ctx context.Context, arguments protocol.SetFunctionBreakpointsArguments) (any, error) {
	var wanted []*breakpoint
	for _, given := range arguments.Breakpoints {
		wanted = append(wanted, &breakpoint{spec: debugger.BreakpointSpec{Location: given.Name, Condition: given.Condition, Hits: given.HitCondition}})
	}
	return a.replace(ctx, group{kind: functionBreakpoint}, wanted)
}

func (a *adapter) setInstructionBreakpoints(ctx context.Context, arguments protocol.SetInstructionBreakpointsArguments) (any, error) {
	var wanted []*breakpoint
	for _, given := range arguments.Breakpoints {
		place, err := a.modules.parseAddress(given.InstructionReference, given.Offset)
		spec := debugger.BreakpointSpec{Location: debugger.OffsetLocation(place.name, place.offset), Condition: given.Condition, Hits: given.HitCondition}
		wanted = append(wanted, &breakpoint{spec: spec, refusal: err})
	}
	return a.replace(ctx, group{kind: instructionBreakpoint}, wanted)
}

func (a *adapter) setExceptionBreakpoints(ctx context.Context, arguments protocol.SetExceptionBreakpointsArguments) (any, error) {
	var filters []protocol.ExceptionFilterOptions
	for _, filter := range arguments.Filters {
		filters = append(filters, protocol.ExceptionFilterOptions{FilterId: filter})
	}
	var wanted []*breakpoint
	for _, given := range append(filters, arguments.FilterOptions...) {
		if given.FilterId == throwFilter {
			wanted = append(wanted, &breakpoint{spec: debugger.BreakpointSpec{Location: debugger.ThrowLocation + " " + given.Condition}})
		} else {
			wanted = append(wanted, &breakpoint{refusal: fmt.Errorf("there is no exception filter %q", given.FilterId)})
		}
	}
	return a.replace(ctx, group{kind: exceptionBreakpoint}, wanted)
}

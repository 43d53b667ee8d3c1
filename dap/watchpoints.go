//go:build !js

package dap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// restartEvent is our own event. It says that data breakpoints will work after a restart, so that an editor's
// extension can offer that with a button.
const restartEvent = "wasmscope.restartNeeded"

// A dataID names what a data breakpoint is on. The editor holds it as JSON.
type dataID struct {
	Expression string `json:"expression"`
	// Function and FrameID say where the expression is meant. They are unset if its address is the same for the
	// whole run, and the ID is then good in later sessions too.
	Function string `json:"function,omitempty"`
	FrameID  int    `json:"frame,omitempty"`
}

func (a *adapter) dataBreakpointInfo(ctx context.Context, arguments protocol.DataBreakpointInfoArguments) (any, error) {
	id, err := a.dataIDOf(ctx, arguments)
	if err != nil { // The protocol gives the reason in place of a description.
		return protocol.DataBreakpointInfoResponseBody{Description: err.Error()}, nil
	}
	text, err := json.Marshal(id)
	return protocol.DataBreakpointInfoResponseBody{
		DataId: string(text), Description: id.Expression, CanPersist: id.FrameID == 0,
		AccessTypes: []protocol.DataBreakpointAccessType{"write"},
	}, err
}

func (a *adapter) dataIDOf(ctx context.Context, arguments protocol.DataBreakpointInfoArguments) (id dataID, err error) {
	var frame pausedFrame
	if arguments.VariablesReference == 0 {
		id.Expression = arguments.Name
		frame, err = a.frameOrAny(arguments.FrameId)
	} else {
		id.Expression, frame, err = a.watchedRow(arguments.VariablesReference, arguments.Name)
	}
	if err != nil {
		return id, err
	}
	spec, err := frame.WithContext(ctx).ScopeWatchpoint(debugger.BreakpointSpec{Location: debugger.WatchLocation(id.Expression)})
	if spec.In != "" {
		id.Function, id.FrameID = spec.In, frame.frameID
	}
	return id, err
}

// watchedRow returns the watchpoint's expression for a row of variables, which may be that of a struct's padding.
func (a *adapter) watchedRow(reference int, name string) (expression string, frame pausedFrame, err error) {
	v, err := a.variable(reference)
	if name != paddingRow {
		v, err = a.child(reference, name)
	}
	switch {
	case err != nil:
		return "", frame, err
	case v.Value == nil || v.Expression() == "":
		return "", frame, errors.New("no expression names this row")
	case name != paddingRow:
		return v.Expression(), v.pausedFrame, nil
	case v.Value.Shape() == dwarfeval.Pointer || v.Value.Unwrap() != v.Value:
		return "padding(*(" + v.Expression() + "))", v.pausedFrame, nil
	}
	return "padding(" + v.Expression() + ")", v.pausedFrame, nil
}

func (a *adapter) setDataBreakpoints(ctx context.Context, arguments protocol.SetDataBreakpointsArguments) (any, error) {
	var wanted []*breakpoint
	for _, given := range arguments.Breakpoints {
		var id dataID
		err := json.Unmarshal([]byte(given.DataId), &id)
		b := &breakpoint{frameID: id.FrameID, spec: debugger.BreakpointSpec{
			Location: debugger.WatchLocation(id.Expression), In: id.Function, Condition: given.Condition, Hits: given.HitCondition,
		}}
		if err != nil || !b.spec.IsWatchpoint() {
			b.refusal = fmt.Errorf("%q is not an ID from dataBreakpointInfo", given.DataId)
		} else if given.AccessType != "" && given.AccessType != "write" {
			b.refusal = errors.New("a data breakpoint can stop only when the value changes, not when it is read")
		}
		wanted = append(wanted, b)
	}
	return a.replace(ctx, group{kind: dataBreakpoint}, wanted)
}

// addWatchpoint places a data breakpoint in its frame. Failing that it waits for a stop, or for a restart.
func (a *adapter) addWatchpoint(ctx context.Context, r *run, b *breakpoint) (debugger.Breakpoint, error) {
	if frame, err := a.frames.get(b.frameID); err == nil {
		if state, err := frame.AddWatchpoint(ctx, b.spec); !errors.Is(err, debugger.ErrNotRewritten) {
			return state, err
		}
	}
	state, err := r.session.AddBreakpoint(ctx, b.spec)
	if r.session.LackingChecks().Watch {
		a.say("cannot watch " + b.spec.Watched() + " yet: " + state.Problem +
			`. With "watchpoints": true in the launch configuration they work from the start.`)
		a.event(restartEvent, map[string]string{"expression": b.spec.Watched()})
	}
	return state, err
}

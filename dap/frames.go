//go:build !js

package dap

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

var errOldFrame = errors.New("the program has moved on from this frame")

// A frameTable numbers the frames of the stops that last. No number is used twice, so a late request can never
// read another frame than the one that it means.
type frameTable struct {
	mu     sync.Mutex
	lastID int
	stops  []numberedStop
}

type numberedStop struct {
	*debugger.Stop
	firstID int
}

// firstID returns the ID of a stop's innermost frame. Those of its callers follow.
func (t *frameTable) firstID(stop *debugger.Stop) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.stops, func(s numberedStop) bool { return s.Stop == stop }); i >= 0 {
		return t.stops[i].firstID
	}
	first := t.lastID + 1
	t.lastID += len(stop.Frames)
	t.stops = append(slices.DeleteFunc(t.stops, func(s numberedStop) bool { return isOver(s.Stop) }), numberedStop{stop, first})
	return first
}

// A pausedFrame is a frame with its ID, its stop and its index there.
type pausedFrame struct {
	*debugger.Frame
	frameID, index int
	stop           *debugger.Stop
}

func (t *frameTable) get(id int) (pausedFrame, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.stops {
		if index := id - s.firstID; index >= 0 && index < len(s.Frames) && !isOver(s.Stop) {
			return pausedFrame{s.Frames[index], id, index, s.Stop}, nil
		}
	}
	return pausedFrame{}, errOldFrame
}

// frameOrAny returns the frame with an ID or, for 0, the one at which the first paused thread is shown.
func (a *adapter) frameOrAny(id int) (pausedFrame, error) {
	if id != 0 {
		return a.frames.get(id)
	}
	for _, t := range a.liveThreads() {
		if stop := t.Stop(); stop != nil && len(stop.Frames) > 0 {
			return a.frames.get(a.frames.firstID(stop) + stop.Focus)
		}
	}
	return pausedFrame{}, errNotStopped
}

func (a *adapter) stackTrace(_ context.Context, arguments protocol.StackTraceArguments) (any, error) {
	stop, err := a.stopOf(arguments.ThreadId)
	if err != nil {
		return nil, err
	}
	body := protocol.StackTraceResponseBody{StackFrames: []protocol.StackFrame{}, TotalFrames: len(stop.Frames)}
	first := a.frames.firstID(stop)
	for i, frame := range page(stop.Frames, arguments.StartFrame, arguments.Levels) {
		index := max(arguments.StartFrame, 0) + i
		described := a.describeFrame(frame)
		described.Id = first + index
		// Editors open the innermost frame that is not played down, which should be the one in the user's source.
		if index != stop.Focus && !frame.IsOwn() {
			described.PresentationHint = "subtle"
		}
		if index < stop.Focus && described.Source != nil {
			described.Source.PresentationHint = "deemphasize"
		}
		body.StackFrames = append(body.StackFrames, described)
	}
	return body, nil
}

func (a *adapter) describeFrame(frame *debugger.Frame) protocol.StackFrame {
	described := protocol.StackFrame{Name: cmp.Or(view.Frame(frame.Position).Brief().Function, "<anonymous>")}
	if frame.Inlined {
		described.Name += " [inlined]"
	}
	if frame.Uncertain {
		described.Name += " (uncertain: " + frame.Doubt + ")"
	}
	if frame.JavaScript {
		described.Source = a.scriptSource(frame)
	} else {
		described.ModuleId, described.InstructionPointerReference = a.modules.id(frame.Module), a.codeAddress(frame.Module, frame.Offset)
		if frame.Line > 0 {
			described.Source = a.sourceIn(frame.Module, frame.File)
		}
	}
	if described.Source != nil {
		described.Line, described.Column = a.position(frame.Line, max(frame.Column, 1))
	}
	return described
}

package debugger

import (
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
)

// A watchpoint on a local ends with its frame, since the next call would write its own variables there.

const (
	// redZone is how far below the stack pointer a function that calls no other may keep its frame.
	redZone = 128
	// largestStack is how far above the stack pointer a frame is sought.
	largestStack = 64 << 20
)

// frameMark finds a frame again at a later pause.
type frameMark struct {
	thread     *Thread
	module     *Module
	body       objfile.Body
	outer      int // how many WebAssembly calls lie outside its own
	function   string
	boundaries []objfile.CodeOffset // where its function starts and returns; set for the frame of a watched local
}

func wasmCalls(calls []*call) []*call {
	return slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return c.module == nil })
}

func (f *Frame) mark() *frameMark {
	calls := wasmCalls(f.call.pause.calls())
	body, _ := f.Module.wasm.BodyAt(f.Offset)
	return &frameMark{thread: f.call.thread, module: f.Module, body: body, outer: len(calls) - 1 - slices.Index(calls, f.call), function: f.Function}
}

// callAt returns the marked call if it is still on the stack, or one that has taken its place.
func (m *frameMark) callAt(p *pause) *call {
	calls := wasmCalls(p.calls())
	if i := len(calls) - 1 - m.outer; p.thread == m.thread && i >= 0 && calls[i].module == m.module {
		if c := calls[i]; c.Offset >= m.body.Start && c.Offset < m.body.End {
			return c
		}
	}
	return nil
}

func (m *frameMark) frameAt(p *pause) *Frame {
	if m == nil || m.callAt(p) == nil {
		return nil
	}
	frames := m.callAt(p).frames(p.ctx)
	if i := slices.IndexFunc(frames, func(f *Frame) bool { return f.Function == m.function }); i >= 0 {
		return frames[i]
	}
	return nil
}

func (f *Frame) stackPointer() (uint64, bool) {
	slot, err := f.Machine().Global(f.call.reads().stackPointer)
	return slot.Lo, err == nil
}

// ownerOf returns the frame, on the same stack as this one, that has a variable at an address, or nil.
func (f *Frame) ownerOf(address uint64) *frameMark {
	if top, ok := f.stackPointer(); !ok || address+redZone < top || address > top+largestStack {
		return nil
	}
	// The outermost comes first, since a struct that is passed by value lies in its caller's frame.
	for _, c := range slices.Backward(wasmCalls(f.call.pause.calls())) {
		for _, frame := range c.frames(f.life) {
			if frame.holds(address) {
				owner := frame.mark()
				owner.boundaries = frame.boundaries(owner.body)
				return owner
			}
		}
	}
	return nil
}

func (f *Frame) holds(address uint64) bool {
	scope, err := f.Scope()
	if err != nil {
		return false
	}
	return slices.ContainsFunc(scope.Variables(), func(v dwarfeval.Variable) bool {
		return scope.IsAutomatic(v) && scope.Read(v).Holds(address)
	})
}

// boundaries returns the first instruction of the frame's function, and each that returns.
func (f *Frame) boundaries(body objfile.Body) (offsets []objfile.CodeOffset) {
	d := f.Module.wasm.Decode(body)
	if first, ok := f.code.flow.Breakable(d.End()); ok {
		offsets = append(offsets, first)
	}
	for d.Next() {
		if d.Op == objfile.OpReturn || d.Op.IsCall() && !d.Op.FallsThrough() || d.End() == body.End {
			offsets = append(offsets, d.Offset)
		}
	}
	return offsets
}

// frameBoundaries returns where the script must pause for watched locals. It needs the session's mutex.
func (sc *script) frameBoundaries() (offsets []objfile.CodeOffset) {
	for _, b := range sc.thread.session.breakpoints {
		if b.placed != nil && b.placed.owner != nil && b.placed.owner.thread == sc.thread && b.placed.owner.module == sc.module {
			offsets = append(offsets, b.placed.owner.boundaries...)
		}
	}
	return offsets
}

// endWatchpoints ends those whose frames have returned, or have been left by an exception or a longjmp.
func (p *pause) endWatchpoints() {
	s := p.thread.session
	onLocals := map[*breakpoint]*placement{}
	s.mu.Lock()
	for _, b := range s.breakpoints {
		if b.placed != nil && b.placed.owner != nil && b.placed.owner.thread == p.thread {
			onLocals[b] = b.placed
		}
	}
	s.mu.Unlock()
	for b, placed := range onLocals {
		if !p.hasLeft(placed) {
			continue
		}
		s.mu.Lock()
		if b.placed == placed {
			b.placed, b.ended, b.problem = nil, true, "it ended when "+placed.owner.function+" returned"
			s.events.push(WatchpointEnded{b.id, fmt.Sprintf("the watchpoint on %s has ended with the frame of %s", b.spec.Watched(), placed.owner.function)})
			s.announce(b)
		}
		s.mu.Unlock()
		_ = s.armAll(p.ctx) // It fails for a thread that has gone.
	}
}

func (p *pause) hasLeft(placed *placement) bool {
	top, owner := p.topInWasm(), placed.owner.callAt(p)
	if top == nil || owner != nil && (owner != top || p.Findings != nil || !slices.Contains(placed.owner.boundaries, top.Offset)) {
		return false
	}
	// Asyncify returns from a function that is only suspended, and leaves its frame in place.
	pointer, known := top.frames(p.ctx)[0].stackPointer()
	suspended := known && pointer <= placed.address && (owner != nil || top.isAsyncified())
	return !suspended
}

func (c *call) isAsyncified() bool {
	declared, _ := c.module.wasm.Interface()
	return slices.ContainsFunc(declared.Exports, func(export objfile.Export) bool { return export.Name == "asyncify_start_unwind" })
}

// WatchpointEnded is the event of a watchpoint on a local whose frame has gone. After a restart it waits again.
type WatchpointEnded struct {
	Breakpoint int
	Text       string
}

func (WatchpointEnded) event() {}

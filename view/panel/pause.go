package panel

import (
	"context"
	"errors"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// A Frame is a call on the paused stack.
type Frame struct {
	view.Frame
	// Module has the frame's source. It may be nil.
	Module *symbols.Module
	// Values gives the frame's variables. It is nil for JavaScript.
	Values func() (*dwarfeval.Frame, error)
}

// pauseState is the stop on show. The zero value means that the program is not paused.
type pauseState struct {
	stop     *debugger.Stop // nil if the shell reads the program by other means
	thread   string
	frames   []Frame
	selected int
	allShown bool // of a very deep stack

	scope    *dwarfeval.Frame
	scopeErr error
}

var (
	errNotPaused  = errors.New("not paused")
	errJavaScript = errors.New("this frame is JavaScript")
)

// ShowStop shows where a thread has stopped.
func (p *Panel) ShowStop(ctx context.Context, stop *debugger.Stop) {
	frames := make([]Frame, len(stop.Frames))
	for i, f := range stop.Frames {
		frames[i].Frame = view.Frame(f.Position)
		if !f.JavaScript {
			frames[i].Module, _ = f.Module.Symbols() // Scope gives the reason.
			frames[i].Values = f.Scope
		}
	}
	p.update(liveSections, func() {
		if p.pause.stop != nil && p.pause.stop != stop && p.pause.stop.Thread == stop.Thread {
			p.leaveStop()
		}
		p.pause = pauseState{stop: stop, thread: stop.Thread.Name, frames: frames}
		p.syncBreakpoints()
		p.selectFrame(ctx, stop.Focus)
	})
}

// ShowFrames shows a stack that does not come from a session, with one of its frames selected.
func (p *Panel) ShowFrames(ctx context.Context, thread string, frames []Frame, selected int) {
	p.update(liveSections, func() {
		p.pause = pauseState{thread: thread, frames: frames}
		p.selectFrame(ctx, selected)
	})
}

// Resumed says that the stop on show is over. What differs at the next one is marked as changed.
func (p *Panel) Resumed() { p.updateSoon(liveSections, p.leaveStop) }

func (p *Panel) leaveStop() {
	p.pause = pauseState{}
	p.trees.nextStop()
	p.console.freeze()
	p.readValues()
}

// SelectFrame shows the variables of another frame of the stop.
func (p *Panel) SelectFrame(ctx context.Context, index int) {
	p.update(liveSections, func() { p.selectFrame(ctx, index) })
}

// Selected returns the stop on show, which is nil if there is none, and the index of its selected frame.
func (p *Panel) Selected() (*debugger.Stop, int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pause.stop, p.pause.selected
}

func (p *Panel) selectFrame(ctx context.Context, index int) {
	if index < 0 || index >= len(p.pause.frames) {
		return
	}
	p.pause.selected = index
	frame := p.pause.frames[index]
	if p.pause.scope, p.pause.scopeErr = nil, errJavaScript; frame.Values != nil {
		p.pause.scope, p.pause.scopeErr = frame.Values()
	}
	p.trees.stopEditing()
	p.readValues()
	p.loadSource(ctx, frame)
	if thread := p.pause.thread; p.hooks.Selected != nil {
		p.later(func() { p.hooks.Selected(thread, index) })
	}
}

// scope returns the selected frame's variables, or why there are none.
func (p *Panel) scope() (*dwarfeval.Frame, error) {
	if p.pause.scope == nil && p.pause.scopeErr == nil {
		return nil, errNotPaused
	}
	return p.pause.scope, p.pause.scopeErr
}

// readValues reads everything that is on show again.
func (p *Panel) readValues() {
	p.hover = nil
	p.readVariables()
	for _, w := range p.watches {
		p.readWatch(w)
	}
	p.readSelection()
}

// edited follows a write to the program's memory.
func (p *Panel) edited() {
	p.readValues()
	if p.hooks.Edited != nil {
		p.later(p.hooks.Edited)
	}
}

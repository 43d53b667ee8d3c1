package extension

import (
	"cmp"
	"context"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
)

// comparedLocals is how many wasm locals may tell apart the calls that stand at one instruction.
const comparedLocals = 32

// shownFrame is what the sidebar shows: a frame of the attachment's stop, or else one of DevTools'.
type shownFrame struct {
	stop     *debugger.Stop
	index    int
	devtools frameKey
}

func (t *Tab) stopped(ctx context.Context, stop *debugger.Stop) {
	if t.passStaleBreakpoint(ctx, stop) {
		return
	}
	t.showing.Lock()
	defer t.showing.Unlock()
	t.selectFrame(ctx, shownFrame{stop: stop, index: stop.Focus})
}

// startShowing catches up with the pause, if any. Until the sidebar is opened, nothing is read for it.
func (t *Tab) startShowing(ctx context.Context) {
	t.showing.Lock()
	defer t.showing.Unlock()
	if t.sidebarOpen {
		return
	}
	current := t.shown
	t.sidebarOpen, t.shown = true, shownFrame{}
	if current.stop != nil {
		t.selectFrame(ctx, current)
	}
	go t.followFrame(t.plugin.lastFrame())
}

// showResumed clears the sidebar if it shows a stop that is over, or whatever stop if that is nil.
func (t *Tab) showResumed(stop *debugger.Stop) {
	t.showing.Lock()
	defer t.showing.Unlock()
	if stop == nil && t.shown.stop == nil || stop != nil && stop != t.shown.stop && t.shown.devtools.id == 0 {
		return
	}
	t.shown = shownFrame{}
	t.model.Deselect()
	if stop == nil {
		go t.followFrame(t.plugin.lastFrame())
	}
}

// followFrame shows the frame that DevTools has begun to evaluate in, which is the one selected there.
func (t *Tab) followFrame(key frameKey) {
	ctx := context.Background()
	t.showing.Lock()
	defer t.showing.Unlock()
	m := t.plugin.module(key.at.RawModuleID)
	if m == nil || !t.sidebarOpen || t.plugin.lastFrame() != key || t.shown.devtools == key {
		return
	}
	// With no match, DevTools is behind, or shows one of the attachment's own pauses.
	if matches := t.framesLike(m.module, key); len(matches) == 1 {
		t.selectFrame(ctx, matches[0])
	} else if (len(matches) > 1 || t.session() == nil) && !t.plugin.hasResumed(ctx, key.id) {
		t.showDevtoolsFrame(ctx, m, key)
	}
}

func (t *Tab) selectFrame(ctx context.Context, next shownFrame) {
	last := t.shown
	if t.shown = next; !t.sidebarOpen {
		return
	}
	if last.stop != next.stop || last.index != next.index {
		t.model.SelectStop(ctx, next.stop, next.index)
	}
}

// findFrames returns the frames of all paused threads that match.
func (t *Tab) findFrames(match func(*debugger.Frame) bool) (found []shownFrame) {
	session := t.session()
	if session == nil {
		return nil
	}
	for _, thread := range session.Threads() {
		if stop := thread.Stop(); stop != nil {
			for i, frame := range stop.Frames {
				if match(frame) {
					found = append(found, shownFrame{stop: stop, index: i})
				}
			}
		}
	}
	return found
}

// framesLike returns the attachment's frames that could be DevTools'. Recursive calls and threads can
// stand at the same instruction, and differ only in their locals.
func (t *Tab) framesLike(module *debugger.Module, key frameKey) []shownFrame {
	found := t.findFrames(func(f *debugger.Frame) bool {
		return f.Module == module && f.Offset == key.at.CodeOffset && f.InlineIndex == key.at.InlineFrameIndex
	})
	theirs := newDevtoolsMachine(t.plugin.reader, key)
	for i := uint32(0); i < comparedLocals && len(found) > 1; i++ {
		want, err := theirs.Local(i)
		if err != nil {
			break
		}
		found = slices.DeleteFunc(found, func(candidate shownFrame) bool {
			have, err := candidate.stop.Frames[candidate.index].Machine().Local(i)
			return err != nil || have != want
		})
	}
	return found
}

// showDevtoolsFrame reads a frame through DevTools, which is always the right one but cannot be written to.
func (t *Tab) showDevtoolsFrame(ctx context.Context, m *rawModule, key frameKey) {
	_, call, _ := t.plugin.frameAt(key.at)
	machine := newDevtoolsMachine(t.plugin.reader, key)
	t.shown = shownFrame{devtools: key}
	t.model.SelectForeign(ctx, inspect.Frame{
		Position: debugger.Position{Function: call.Function, File: call.File, Line: call.Line, Column: call.Column, Inlined: call.Inlined},
		Module:   m.symbols,
		Values:   func() (*dwarfeval.Frame, error) { return t.plugin.scopeAt(key.at, machine) },
	})
	go t.awaitResume(ctx, key)
}

func (t *Tab) awaitResume(ctx context.Context, key frameKey) {
	t.devTools().AwaitResume(ctx, func() bool {
		resumed := t.plugin.hasResumed(ctx, key.id)
		t.showing.Lock()
		defer t.showing.Unlock()
		if t.shown.devtools == key && resumed {
			t.shown = shownFrame{}
			t.model.Deselect()
		}
		return t.shown.devtools != key
	})
}

// FollowCursor is told where DevTools' editor has put its cursor. That is the only sign that a frame
// without variables was selected, such as JavaScript's, or any frame while the Scope pane is closed.
func (t *Tab) FollowCursor(ctx context.Context, at SourceLocation) {
	path := t.plugin.sourcePath(at.SourceFileURL)
	t.moveCursor(cursor{path, at.LineNumber + 1})
	file := cmp.Or(path, at.SourceFileURL)
	t.showing.Lock()
	defer t.showing.Unlock()
	// A click in the editor rarely lands on the very column of a call.
	matches := t.findFrames(func(f *debugger.Frame) bool {
		return f.File == file && f.Line == at.LineNumber+1 && max(f.Column, 1) == at.ColumnNumber+1
	})
	if len(matches) == 1 {
		t.selectFrame(ctx, matches[0])
	}
}

func (p *Plugin) lastFrame() frameKey {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.evaluated
}

func (p *Plugin) hasResumed(ctx context.Context, stop StopID) bool {
	reply, err := p.reader.Slot(ctx, SlotRequest{Stop: stop, Call: "getWasmLocal"})
	return err != nil || reply.Resumed
}

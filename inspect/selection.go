package inspect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/symbols"
)

// Why there are no variables.
var (
	ErrNotPaused  = errors.New("not paused")
	ErrJavaScript = errors.New("this frame is JavaScript")
)

// A Frame is a call on the paused stack.
type Frame struct {
	debugger.Position
	// Module has the frame's source. It may be nil.
	Module *symbols.Module
	// Values gives the frame's variables. It is nil for JavaScript.
	Values func() (*dwarfeval.Frame, error)
}

// A selection is one frame of a paused thread. It never changes.
type selection struct {
	stop   *debugger.Stop // nil if the face reads the program by other means
	thread string
	frames []Frame
	index  int
}

// A reading is the values that have been read from the program for a selection. The zero value is a program that is not paused.
type reading struct {
	selection
	history   *history
	scope     *dwarfeval.Frame
	scopeErr  error
	variables *tree

	// The model's mutex guards these once the reading is shown.
	watches map[string]*tree // by expression
	hover   *tree
	cell    Cell
}

func (r *reading) variablesScope() (*dwarfeval.Frame, error) {
	if len(r.frames) == 0 {
		return nil, ErrNotPaused
	}
	return r.scope, r.scopeErr
}

// freshScope returns the frame's scope anew, for an expression that the user enters later in a stop. Running
// threads may have written to shared memory since the variables were read.
func (r *reading) freshScope() (*dwarfeval.Frame, error) {
	if _, err := r.variablesScope(); err != nil {
		return nil, err
	}
	return r.frames[r.index].Values()
}

// evaluateOnce may assign and, in a session's frame, call the program's functions.
func (r *reading) evaluateOnce(scope *dwarfeval.Frame, expression string) (*dwarfeval.Value, error) {
	if r.stop == nil {
		return expr.Eval(scope, expression)
	}
	return r.stop.Frames[r.index].EvaluateOnce(context.Background(), expression)
}

// peek evaluates an expression that must not change the program.
func (r *reading) peek(expression string) (*dwarfeval.Value, error) {
	scope, err := r.freshScope()
	if err != nil {
		return nil, err
	}
	return expr.Read(scope, expression)
}

func (m *Model) current() (r *reading) {
	m.read(func() { r = m.shown })
	return r
}

// Selected returns the selected stop, which is nil if there is none, and the index of its selected frame.
func (m *Model) Selected() (*debugger.Stop, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.selected == nil {
		return nil, 0
	}
	return m.selected.stop, m.selected.index
}

// SelectStop selects a frame of a thread that has stopped.
func (m *Model) SelectStop(ctx context.Context, stop *debugger.Stop, frame int) {
	m.selectIf(ctx, selectionOf(stop, frame), func() bool { return true })
}

func selectionOf(stop *debugger.Stop, index int) *selection {
	frames := make([]Frame, len(stop.Frames))
	for i, f := range stop.Frames {
		frames[i].Position = f.Position
		if !f.JavaScript {
			frames[i].Module, _ = f.Module.Symbols() // Scope gives the reason.
			frames[i].Values = f.Scope
		}
	}
	return &selection{stop: stop, thread: stop.Thread.Name, frames: frames, index: index}
}

// SelectForeign selects a frame that does not come from a session, such as one of DevTools'.
func (m *Model) SelectForeign(ctx context.Context, frame Frame) {
	m.selectIf(ctx, &selection{frames: []Frame{frame}}, func() bool { return true })
}

// SelectFrame selects another frame of the selected stop, and reports whether it has that frame.
func (m *Model) SelectFrame(ctx context.Context, index int) bool {
	var old *selection
	if m.read(func() { old = m.selected }); old == nil || index < 0 || index >= len(old.frames) {
		return false
	}
	next := *old
	next.index = index
	return m.selectIf(ctx, &next, func() bool { return m.selected != nil && m.selected.stop == old.stop })
}

// SelectThread selects the thread with an ID, and reports whether that is paused.
func (m *Model) SelectThread(ctx context.Context, id int) bool {
	for _, thread := range m.Threads() {
		if thread.ID == id && thread.Stop != nil {
			m.SelectStop(ctx, thread.Stop, thread.Stop.Focus)
			return true
		}
	}
	return false
}

// Deselect says that the program has moved on. What differs at the next stop is marked as changed.
func (m *Model) Deselect() { m.selectIf(context.Background(), nil, func() bool { return true }) }

// selectIf makes a selection, or for nil ends it, if a condition holds under the model's lock.
func (m *Model) selectIf(ctx context.Context, next *selection, condition func() bool) (done bool) {
	var over []*tree
	m.read(func() {
		if done = condition(); !done {
			return
		}
		old := m.selected
		if old != nil && (next == nil || old.stop != next.stop && old.stop != nil && old.stop.Thread.Stop() != old.stop) {
			m.history, over = m.history.next(), m.console.results()
			m.rows.trim()
		}
		if m.selected = next; next != nil {
			m.stepping = nil
		}
	})
	for _, t := range over {
		t.freeze()
	}
	if done && m.show(next) {
		if next != nil && next.index < len(next.frames) {
			m.loadSource(ctx, next.frames[next.index])
		}
		m.notify(Change{Parts: pauseParts, Passing: next == nil})
	}
	return done
}

// show reads a selection's values, and reports whether they are now on show. They are not if the
// user or the program has moved on meanwhile.
func (m *Model) show(s *selection) (shown bool) {
	r := &reading{watches: map[string]*tree{}}
	m.read(func() { r.history = m.history })
	if s != nil && s.index < len(s.frames) {
		r.selection, r.scopeErr = *s, ErrJavaScript
		if values := s.frames[s.index].Values; values != nil {
			r.scope, r.scopeErr = values()
		}
	}
	if _, err := r.variablesScope(); err == nil && m.isObserved(Variables) {
		r.variables = m.readVariables(r)
	}
	m.readWatches(r)
	m.read(func() {
		if shown = m.selected == s; shown {
			m.shown = r
		}
	})
	if shown {
		m.readWatches(r) // A watch may have been added meanwhile.
		m.readFocus()
	}
	return shown
}

// Reread reads all values again, as is due after a write to the program's memory.
func (m *Model) Reread() {
	var s *selection
	if m.read(func() { s = m.selected }); m.show(s) {
		m.notify(Change{Parts: valueParts})
	}
}

func (m *Model) written() {
	m.Reread()
	m.notify(Change{Parts: Writes})
}

func (m *Model) readVariables(r *reading) *tree {
	t := m.newTree(r.history)
	function := r.frames[r.index].Function
	call := fmt.Sprint(r.thread, " ", len(r.frames)-r.index)
	if r.stop != nil && r.index == 0 {
		for i, item := range ReturnedAt(r.stop) {
			t.addRoot(RowID("returned", item.Name, fmt.Sprint(i)), "", item)
		}
	}
	for _, variable := range r.scope.Variables() {
		t.addRoot(RowID("variable", function, variable.Name), call, ItemOf(r.scope.Read(variable)))
	}
	// A struct passed by value is what people most often come to see, so it starts open.
	if i := slices.IndexFunc(t.roots, func(n *node) bool { return isByValueStruct(n.snapshot) }); i >= 0 {
		if n := t.roots[i]; !m.rows.of(n.id).decided {
			t.expand(n, true)
		}
	}
	if globals := GlobalsOf(r.scope); globals.HasChildren() {
		t.addRoot(RowID("globals"), "globals", globals)
	}
	t.publish()
	return t
}

// trees lists every tree of values that is on show.
func (m *Model) trees() (trees []*tree) {
	m.read(func() {
		r := m.shown
		trees = slices.Concat([]*tree{r.variables, r.hover}, slices.Collect(maps.Values(r.watches)), m.console.results())
	})
	return trees
}

// ShowHover reads an expression for [State.Hover], and reports whether it has a value.
func (m *Model) ShowHover(expression string) bool {
	r := m.current()
	var t *tree
	if v, err := r.peek(expression); err == nil {
		t = m.newTree(nil)
		t.expand(t.addRoot(RowID("hover", expression), "", ItemOf(v.Named(expression))), true)
		t.publish()
	}
	m.change(Hover, func() { r.hover = t })
	return t != nil
}

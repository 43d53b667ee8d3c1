package trust

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/objfile"
)

var (
	// ErrNotInitialised is the cause of the error of a variable that has its place, but no value yet.
	ErrNotInitialised = errors.New("not initialised yet")

	errUnfinished = fmt.Errorf("%w: its initialiser is still running", ErrNotInitialised)
	// ErrSuspended is the error of a variable that an async function or a coroutine left behind.
	ErrSuspended = OptimisedOut("no code needs it after a suspension, so it is not kept across one")
)

// checkSet says why the memory of a local variable holds only what was there before, or nil.
func (f *Frame) checkSet(v Variable, p Piece) error {
	form, ok := p.Form(IndexedAddress(v.Entry.Unit()))
	if !ok || form.IsValue || isStatic(v, p) || holdsNothing(v) {
		return nil
	}
	o, found := f.objectOf(v, p)
	switch {
	case found && o.onStack:
		return f.checkStackObject(v, o, p.IsDisplaced())
	case form.FrameBase && len(form.Offsets) > 1:
		// A variable behind a pointer, such as an array of variable length, has no place before that pointer is set.
		code, _ := f.code() // The frame base was found in it.
		frame, _ := code.Frame()
		if err := f.checkStackObject(v, object{code, frame.Base.Plus(form.Offsets[0]), uint64(f.unit.AddressSize()), true}, false); err != nil {
			return placeless{err}
		}
	}
	// Zig leaves a copy of a constant in the original's place, which may be the caller's.
	if v.Kind == Local && (f.hasCConvention() && f.precedesInitialiser(v, o, found) || f.unit.Language() == debuginfo.LanguageZig && f.sinceDeclaration(v) < 0) {
		return ErrNotInitialised
	}
	return nil
}

// placeless is an error that leaves a variable without an address too.
type placeless struct{ error }

func (e placeless) Unwrap() error { return e.error }

func holdsNothing(v Variable) bool {
	size, sized := v.Type().Size()
	return sized && (size == 0 || size == 1 && classify(v.Type(), v.Entry.Unit().AddressSize()).mode == ignored)
}

// sinceDeclaration compares the paused line with the line that declares a variable. It is
// positive if the two cannot be compared.
func (f *Frame) sinceDeclaration(v Variable) int {
	declared := v.Entry.Declared()
	if f.line == 0 || f.program.module.Path(declared.File) != f.file {
		return 1
	}
	return f.line - declared.Line
}

// sharesEarlierPlace reports whether a variable is in the place of one that is declared before it, as Zig's copy of a constant is.
func (f *Frame) sharesEarlierPlace(v Variable) bool {
	place, isFixed := v.Entry.Attr(debuginfo.AttrLocation).Block()
	return isFixed && f.unit.Language() == debuginfo.LanguageZig && slices.ContainsFunc(f.Scopes(), func(s *debuginfo.Scope) bool {
		return slices.ContainsFunc(DeclaredIn(s.Entry), func(e debuginfo.Entry) bool {
			other, _ := e.Attr(debuginfo.AttrLocation).Block()
			return e.Declared().Line < v.Entry.Declared().Line && bytes.Equal(place, other)
		})
	})
}

// checkStackObject looks for an instruction of this call that can have written to a variable.
// With isPart, the variable may be a member of an object that the debug info does not describe.
func (f *Frame) checkStackObject(v Variable, o object, isPart bool) error {
	isPart = isPart || v.Entry.Flag(debuginfo.AttrArtificial)
	writes, since := possibleWrites(v, o, isPart), f.sinceDeclaration(v)
	if !f.isLineSure && !f.isOptimised() {
		since = 0 // Only the code can tell.
	}
	if v.Kind == Local && (since <= 0 || !f.isOptimised()) {
		// In Rust a variable's block begins only after its initialiser.
		if since < 0 && f.unit.Language() != debuginfo.LanguageRust {
			return ErrNotInitialised
		}
		err := f.checkWritten(v, o, writes, since)
		if err != nil && (since <= 0 && f.isLineSure && f.hasCConvention() || !f.isResumable(v)) {
			return err
		}
	}
	// Each time that such a function is resumed, it has a new frame.
	if f.isResumable(v) && !o.code.AlwaysPasses(writes, f.offset) {
		return ErrSuspended
	}
	return nil
}

// possibleWrites lists the stores to a variable, and the uses of pointers that may lead into it.
func possibleWrites(v Variable, o object, isPart bool) []flow.Access {
	const (
		enclosingSize = 4096 // how far before a member its object may start
		indexBias     = 64   // how far before an array a[i-1] may count from
	)
	before, after := int64(0), uint64(0)
	isArray := v.Type().Unaliased().Kind == debuginfo.KindArray
	if isArray {
		before, after = indexBias, 1 // A pointer to an array's end may be walked backwards.
	}
	if isPart {
		before = enclosingSize
	}
	var writes []flow.Access
	for _, a := range o.code.Accesses(o.address.Plus(-before), uint64(before)+o.size+after) {
		a.Start -= before
		isNear := a.Kind == flow.Index || a.Start >= 0 && a.Kind != flow.Pass || isPart
		if !isLoad(a) && (a.Touches(0, o.size) || escapes(a) && isNear) {
			writes = append(writes, a)
		}
	}
	return writes
}

func (f *Frame) checkWritten(v Variable, o object, writes []flow.Access, since int) error {
	before := f.before()
	if (since <= 0 || !v.Scope.IsCall()) && slices.ContainsFunc(writes, before.Has) {
		before = f.beforeInRound(o.code, round{v.Scope, since > 0})
	}
	done := where(writes, before.Has)
	isRunning := slices.ContainsFunc(writes, func(a flow.Access) bool { return a.Kind == flow.Pass && a.Offset == f.offset })
	switch {
	case len(done) == 0 && !isRunning:
		return ErrNotInitialised
	case len(done) == 0 && (since <= 0 || needsConstructor(v.Type())):
		return errUnfinished
	case len(done) > 0 && f.unit.Language() == debuginfo.LanguageZig && !f.isOptimised() && !o.code.AlwaysPasses(writes, f.offset):
		return ErrNotInitialised // Every declaration writes, so only an earlier round of a loop can have.
	case len(done) == 0 || slices.ContainsFunc(done, escapes) || v.Type().IsInteger():
		return nil
	}
	// An aggregate's initialiser stores its members one by one, and may call functions in between.
	for _, store := range writes {
		if isStore(store) && store.Offset >= f.offset && !slices.ContainsFunc(done, func(a flow.Access) bool { return a.Touches(store.Start, uint64(store.Size)) }) {
			if f.lineOf(store.Offset) == v.Entry.Declared().Line && o.code.Ahead(f.offset, nil).Has(store) {
				return errUnfinished
			}
			break
		}
	}
	return nil
}

// round is one pass through a scope. A variable of a loop's body is a new one in each.
type round struct {
	scope *debuginfo.Scope
	// isPastDeclaration says that the pause may be in a loop with which the scope begins.
	isPastDeclaration bool
}

// beforeInRound returns the instructions that can have run, without the earlier rounds of the loops around a scope.
func (f *Frame) beforeInRound(code *flow.Function, r round) flow.Set {
	set, known := f.rounds.Load(r)
	if !known {
		set, _ = f.rounds.LoadOrStore(r, code.Before(f.offset, func(from, to objfile.CodeOffset) bool {
			isAround := len(r.scope.Ranges) > 0 && f.addressOf(to) <= r.scope.Ranges[0].Low
			return isAround && (!r.isPastDeclaration || !f.isRewritten() && f.lineOf(from) > 0 && !r.scope.Contains(f.addressOf(from)))
		}))
	}
	return set.(flow.Set)
}

func needsConstructor(t *debuginfo.Type) bool {
	convention, _ := t.Underlying().Entry.Uint(debuginfo.AttrCallingConvention)
	return convention == ConventionPassByReference
}

// precedesInitialiser is for a variable outside the function's frame: in a coroutine's, or
// where the caller wants the result. Writes by earlier calls cannot be seen, so this goes by lines.
func (f *Frame) precedesInitialiser(v Variable, o object, found bool) bool {
	if since := f.sinceDeclaration(v); since != 0 || !found {
		return since < 0
	}
	for _, a := range o.accesses() {
		if f.lineOf(a.Offset) == f.line {
			return !isLoad(a) && a.Offset >= f.offset
		}
	}
	return false
}

// mayAwaitValue is precedesInitialiser for Rust, whose blocks say as much until wasm-opt has moved their starts.
func (f *Frame) mayAwaitValue(v Variable, p Piece) bool {
	if f.unit.Language() != debuginfo.LanguageRust || v.Scope.IsCall() || !f.isRewritten() {
		return false
	}
	o, found := f.objectOf(v, p)
	if !found || o.onStack {
		return false
	}
	if f.isLineSure && f.sinceDeclaration(v) > 0 {
		return false
	}
	writes := where(o.accesses(), func(a flow.Access) bool { return isStore(a) || a.Kind == flow.Pass })
	return !o.code.AlwaysPasses(writes, f.offset) && slices.ContainsFunc(writes, o.code.Ahead(f.offset, nil).Has)
}

// isResumable reports whether a variable belongs to an async function or a coroutine.
func (f *Frame) isResumable(v Variable) bool {
	call := v.Scope.Call()
	switch f.unit.Language() {
	case debuginfo.LanguageRust:
		return slices.ContainsFunc([]string{"{async_", "{coroutine#", "{gen_"}, func(prefix string) bool { return strings.HasPrefix(call.Entry.Name(), prefix) })
	case debuginfo.LanguageCPP:
		return f.isCoroutine()
	}
	return false
}

// CoroutineFrame is the variable by which clang describes what a coroutine keeps while it is suspended.
const CoroutineFrame = "__coro_frame"

func (f *Frame) findCoroutine() bool {
	return slices.ContainsFunc(DeclaredIn(f.scope.Call().Entry), func(e debuginfo.Entry) bool {
		return e.Name() == CoroutineFrame || e.Name() == "__promise"
	})
}

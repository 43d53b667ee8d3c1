package trust

import (
	"cmp"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
)

// object is the memory that a piece names, in the terms of the function's code.
type object struct {
	code    *flow.Function
	address flow.Value
	size    uint64
	// onStack says that it is in the function's own frame.
	onStack bool
}

// objectOf finds a piece's memory in the code, following pointers that the function keeps in its frame.
func (f *Frame) objectOf(v Variable, p Piece) (o object, found bool) {
	form, ok := p.Form(IndexedAddress(v.Entry.Unit()))
	code, err := f.code()
	if !ok || form.IsValue || err != nil {
		return o, false
	}
	size, _ := v.Type().Size()
	o = object{code: code, address: flow.Constant(0), size: uint64(p.Span(size).BitSize+7) / 8}
	frame, hasFrame := code.Frame()
	switch {
	case form.FrameBase:
		o.address, ok = frame.Base, hasFrame
	case form.Slot.Space == location.Local:
		o.address, ok = code.Content(form.Slot.Index, f.offset)
	case form.Slot.Space != 0:
		ok = false
	}
	for i, offset := range form.Offsets {
		if i > 0 && ok {
			o.address, ok = code.Saved(o.address)
		}
		o.address = o.address.Plus(offset)
	}
	o.onStack = hasFrame && o.address.SharesOrigin(frame.Base)
	return o, ok
}

func (o object) accesses() []flow.Access { return o.code.Accesses(o.address, o.size) }

// where returns the accesses that pass a test.
func where(accesses []flow.Access, test func(flow.Access) bool) []flow.Access {
	return slices.DeleteFunc(slices.Clone(accesses), func(a flow.Access) bool { return !test(a) })
}

func isLoad(a flow.Access) bool  { return a.Kind == flow.Load }
func isStore(a flow.Access) bool { return a.Kind == flow.Store }

// escapes reports whether an access lets the memory be used in ways that the function's own code does not show.
func escapes(a flow.Access) bool { return !isLoad(a) && !isStore(a) }

// isStatic reports whether a piece is at an address that no call of the function changes.
func isStatic(v Variable, p Piece) bool {
	form, ok := p.Form(IndexedAddress(v.Entry.Unit()))
	return !p.IsValue() && (len(p.Slots()) == 0 && !p.UsesFrameBase() || ok && form.Slot.Space == location.Global)
}

// doubtMemory trusts a variable in the memory of optimised code only if something is
// going to read all of it. Once nothing will, the optimiser drops stores to it, and
// lets a callee that was to get a copy change the original.
func (f *Frame) doubtMemory(v Variable, list []debuginfo.Location, p Piece) string {
	switch {
	case !f.isOptimised():
		return ""
	case isStatic(v, p) && list[0].Range == debuginfo.Everywhere:
		return f.doubtStatic(v, p)
	case leavesMemory(list, p):
		return doubtReassigned
	}
	o, found := f.objectOf(v, p)
	if size, sized := v.Type().Size(); sized && size == 0 {
		return ""
	} else if !found {
		return doubtPrivate
	}
	// Variables of different scopes may share a stack slot.
	inScope := f.program.coverage(slices.Clone(v.Scope.Ranges))
	accesses := o.accesses()
	isHandedOut := func(a flow.Access) bool { return (a.Kind == flow.Pass || a.Kind == flow.Publish) && inScope(a.Offset) }
	if !slices.ContainsFunc(accesses, func(a flow.Access) bool {
		return isHandedOut(a) && (f.before().Has(a) || o.code.IsImminent(a, f.offset))
	}) {
		return doubtPrivate
	}
	if slices.ContainsFunc(accesses, func(a flow.Access) bool {
		return isStore(a) && (a.Start < 0 || a.Start+a.Size > int64(o.size)) && inScope(a.Offset) && f.before().Has(a)
	}) {
		return doubtOverlaid
	}
	if f.isGivenToInlined(v, accesses) {
		return doubtDead
	}
	accesses = where(accesses, o.code.Ahead(f.offset, where(accesses, isStore)).Has)
	overwrites := func(a flow.Access) bool { return isStore(a) || a.Kind == flow.Pass && calleeOverwrites(o, a) }
	stops := where(accesses, overwrites)
	ahead := o.code.Ahead(f.offset, stops)
	reads := where(accesses, func(a flow.Access) bool { return ahead.Has(a) && inScope(a.Offset) && !slices.Contains(stops, a) })
	if slices.ContainsFunc(reads, isHandedOut) && !f.isGivenAway(o, reads) || covers(where(reads, isLoad), o.size) {
		return ""
	}
	return doubtDead
}

// covers reports whether accesses touch each of an object's bytes.
func covers(accesses []flow.Access, size uint64) bool {
	slices.SortFunc(accesses, func(a, b flow.Access) int { return cmp.Compare(a.Start, b.Start) })
	end := int64(0)
	for _, a := range accesses {
		if a.Start <= end {
			end = max(end, a.Start+a.Size)
		}
	}
	return end >= int64(size)
}

// isGivenAway reports whether the only reader is a callee that may be running, and may be changing
// the object. In C it would have a copy, but Rust and Zig let it have a variable that the caller is done with.
func (f *Frame) isGivenAway(o object, reads []flow.Access) bool {
	return !f.hasCConvention() && !slices.ContainsFunc(reads, func(a flow.Access) bool {
		return a.Offset != f.offset && escapes(a) ||
			a.Kind == flow.Pass && !slices.ContainsFunc(o.code.CalleeAccesses(a), func(a flow.Access) bool { return !isLoad(a) })
	})
}

// isGivenToInlined is isGivenAway for an inlined callee, which may have changed a variable that it took by value.
func (f *Frame) isGivenToInlined(v Variable, accesses []flow.Access) bool {
	mayBeVariable := func(parameter debuginfo.Entry) bool {
		size, _ := parameter.Type().Size()
		return size > int64(2*f.unit.AddressSize()) && hasPart(v.Type(), parameter.Type(), 0)
	}
	return !f.hasCConvention() && slices.ContainsFunc(accesses, func(a flow.Access) bool {
		if isLoad(a) || !f.before().Has(a) && a.Offset != f.offset {
			return false
		}
		for s := f.program.module.Info.ScopeAt(f.addressOf(a.Offset)); s != nil && s.Parent != nil; s = s.Parent {
			if s.IsCall() && s.Parent.Call() == f.scope.Call() {
				return slices.ContainsFunc(parametersOf(s.Entry), mayBeVariable) && s.Entry.CallSite().Line != v.Entry.Declared().Line
			}
		}
		return false
	})
}

// hasPart reports whether an object of one type is, or contains, one of another.
func hasPart(whole, part *debuginfo.Type, depth int) bool {
	const maxDepth = 4
	if whole = whole.Unaliased(); whole.Name() == part.Unaliased().Name() || depth == maxDepth {
		return depth < maxDepth
	}
	return whole.Kind == debuginfo.KindArray && hasPart(whole.Elem(), part, depth+1) ||
		slices.ContainsFunc(whole.Members(), func(m debuginfo.Member) bool { return hasPart(m.Type, part, depth+1) })
}

// calleeOverwrites reports whether a call replaces some of an object's bytes unread, as one
// does with its result. An earlier store to them is then dead.
func calleeOverwrites(o object, pass flow.Access) bool {
	inCallee := o.code.CalleeAccesses(pass)
	return slices.ContainsFunc(inCallee, func(store flow.Access) bool {
		return isStore(store) && store.Touches(0, o.size) &&
			!slices.ContainsFunc(inCallee, func(a flow.Access) bool { return isLoad(a) && a.Touches(store.Start, uint64(store.Size)) })
	})
}

// doubtStatic looks for a store to a global or static variable that optimised code has moved past the
// paused line: one of another line, or one of a value that a loop keeps in a local.
func (f *Frame) doubtStatic(v Variable, p Piece) string {
	if p.IsValue() || f.line == 0 || !f.isOptimised() || IsVolatile(v.Type()) {
		return ""
	}
	o, found := f.objectOf(v, p)
	if !found {
		return ""
	}
	accesses := o.accesses()
	if slices.ContainsFunc(accesses, func(a flow.Access) bool {
		return isStore(a) && a.Offset < f.offset && f.lineOf(a.Offset) > f.line && f.before().Has(a)
	}) {
		return doubtAdvanced
	}
	later := where(accesses, func(a flow.Access) bool { return isStore(a) && a.Offset >= f.offset })
	if len(later) == 0 {
		return ""
	}
	// A load for this line or a later one shows that memory is up to date.
	ahead := o.code.Ahead(f.offset, where(accesses, func(a flow.Access) bool { return isLoad(a) && f.lineOf(a.Offset) >= f.line }))
	for _, store := range where(later, ahead.Has) {
		if f.lineOf(store.Offset) < f.line || o.code.StoresKept(store) {
			return doubtDelayed
		}
	}
	return ""
}

// IsVolatile reports whether the program reads an object of a type each time that it is named.
func IsVolatile(t *debuginfo.Type) bool { return hasQualifier(t, debuginfo.KindVolatile) }

// hasQualifier looks through aliases and arrays for const or volatile.
func hasQualifier(t *debuginfo.Type, qualifier debuginfo.Kind) bool {
	const maxDepth = 32
	for range maxDepth {
		if t.Kind == qualifier {
			return true
		}
		if t.Kind != debuginfo.KindArray && t == t.Unaliased() {
			break
		}
		t = t.Elem()
	}
	return false
}

package trust

import (
	"iter"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
)

// LLVM drops, sinks and hoists assignments and leaves another of the variable's
// values in force, often without a trace. So in optimised code a value is doubted
// unless something confirms it. These are the reasons.
const (
	DoubtComputed   = "it is worked out from other values, which may be right only in part"
	doubtReassigned = "it has several values, and an assignment may have been moved past this line"
	doubtFolded     = "it was folded to a constant, which may ignore an assignment or bits that are not used"
	doubtUnused     = "no code from this line on is known to use it, so an assignment may have been dropped or moved"
	doubtShared     = "another variable shares its place, so an assignment may have been dropped"
	doubtSkipped    = "an earlier line has left no code here, and may have assigned to it"
	doubtBits       = "the code may use only some of its bits, and have left the others wrong"
	doubtUpdated    = "its wasm local has been written since, perhaps for something else"
	doubtMisplaced  = "its place was not written by its initialiser, and may hold another value"
	doubtPrivate    = "its address has not been handed out, so a store to it may have been dropped or moved"
	doubtStored     = "the function may have changed it since entry"
)

// doubt says why a piece may not hold the value that the source has at the paused line, or "".
func (f *Frame) doubt(v Variable, list []debuginfo.Location, p Piece) string {
	switch {
	case p.UsesFrameBase() && !f.isOptimised():
		return ""
	case !p.IsValue():
		return f.doubtMemory(v, list, p)
	}
	slots := p.Slots()
	incoming, reassigned := f.isIncomingPiece(v, list, p), hasOtherValues(list, p)
	switch {
	case p.Computes():
		return DoubtComputed
	case incoming && !f.arrivedIn(v, p, slots[0].Index):
		return doubtMisplaced
	case reassigned && !incoming:
		return doubtReassigned
	case len(slots) == 0:
		return doubtFolded
	case slots[0].Space != location.Local:
		return doubtUnused
	}
	code, _ := f.code() // checkPiece would have failed
	local := slots[0].Index
	writes := code.LastWrites(local, f.offset)
	// LLVM may name a local for a value that is not there, so the write must be the variable's initialiser.
	initialised := len(writes) == 1 && f.lineOf(writes[0].Maker) == v.Entry.Declared().Line && f.boundAt(v, list, p)(writes[0].End)
	// An inlined call's argument borrows its caller's local.
	borrowed := v.Kind == Argument && v.Scope != f.function && code.HasOneValue(local) &&
		(len(writes) == 0 || !v.Scope.Contains(f.addressOf(writes[0].Maker)))
	switch {
	case !incoming && !borrowed && (!initialised || v.Kind == Argument):
		return doubtMisplaced
	case len(writes) > 0 && !isPointerOrFloat(v.Type()) && !code.UsesAllBits(local, writes[0]):
		return doubtBits
	case incoming && isSetOnce(v):
		return ""
	case f.isShared(v, local, writes):
		return doubtShared
	case !borrowed && isSetOnce(v):
		return ""
	}
	return f.doubtLocal(code, v, local, reassigned)
}

func isPointerOrFloat(t *debuginfo.Type) bool {
	u := t.Unaliased()
	return u.Kind == debuginfo.KindPointer || u.IsReference() || u.Kind == debuginfo.KindBase && u.Encoding() == debuginfo.EncodingFloat
}

// doubtMemory trusts a variable in memory once other code can see it. From
// then on the optimiser must keep it up to date, like anything on the heap.
func (f *Frame) doubtMemory(v Variable, list []debuginfo.Location, p Piece) string {
	form, ok := p.Form(IndexedAddress(v.Entry.Unit()))
	isStatic := len(p.Slots()) == 0 && !p.UsesFrameBase() || ok && form.Slot.Space == location.Global
	switch {
	case isStatic && list[0].Range == debuginfo.Everywhere, !f.isOptimised():
		return ""
	case leavesMemory(list, p):
		return doubtReassigned
	case form.FrameBase:
		base, _ := f.base() // checkPiece would have failed
		form.Slot = location.SlotID{Space: location.Local, Index: base}
	}
	code, err := f.code()
	if err != nil || !ok || len(form.Offsets) > 1 || form.Slot.Space != location.Local {
		return doubtPrivate
	}
	size, sized := v.Type().Size()
	// Variables of different scopes may share a stack slot.
	inScope := f.program.coverage(slices.Clone(v.Scope.Ranges))
	span := flow.Span{Offset: uint64(form.Offsets[0]), Size: uint64(p.Span(size).BitSize / 8)}
	if sized && size == 0 || code.IsAboutToStoreAddress(form.Slot.Index, span, f.offset) ||
		slices.ContainsFunc(code.PointerUses(form.Slot.Index, f.offset), func(use flow.PointerUse) bool {
			return use.HandsOut && span.Contains(use.Added) && inScope(use.Offset)
		}) {
		return ""
	}
	return doubtPrivate
}

// isOptimised reports whether the compiler optimised the function. Clang says so
// by describing calls. Otherwise local.tee shows it, which LLVM emits only when
// it optimises; for C that may be the work of wasm-opt, which moves no store.
func (f *Frame) isOptimised() bool {
	if e := f.function.Entry; e.Flag(debuginfo.AttrCallAllCalls) || e.Flag(debuginfo.AttrGNUAllCallSites) {
		return true
	}
	code, err := f.code()
	return err == nil && code.HasTee && (!f.hasCConvention() || f.program.surveyOf(f.function).hasValues)
}

// arrivedIn reports whether a parameter's local is surely an argument's own. LLVM
// stretches an argument's first location back to the entry, even if it is for a
// value that a later line gives it, in another argument's local.
func (f *Frame) arrivedIn(v Variable, p Piece, local uint32) bool {
	code, _ := f.code()
	if arrived, ok := f.arrivalOf(code, v.Entry); ok && f.hasCConvention() {
		return int64(local) == int64(arrived.local)+p.Offset/64
	}
	if params := parametersOf(f.function.Entry); len(params) == len(code.Signature.Params) && params[local] == v.Entry {
		return true
	}
	return code.HasOneValue(local) && !f.isShared(v, local, nil)
}

// isSetOnce reports whether the language lets a variable have only one value.
// An aggregate does not count, since it is filled in step by step.
func isSetOnce(v Variable) bool {
	t := v.Type()
	isThis := v.Kind == Argument && v.Entry.Flag(debuginfo.AttrArtificial)
	return isThis || isConstant(t) && !t.Unaliased().IsRecord() && t.Unaliased().Kind != debuginfo.KindArray
}

// overlapping yields the pieces that a list has for any of another's bits.
func overlapping(list []debuginfo.Location, p Piece) iter.Seq2[debuginfo.Range, Piece] {
	const wholeSize = maxPieceBits / 8
	span := p.Span(wholeSize)
	return func(yield func(debuginfo.Range, Piece) bool) {
		for _, l := range list {
			pieces, _ := piecesOf(l) // a damaged entry says nothing
			for _, other := range pieces {
				if !other.Empty() && other.Offset < span.End() && p.Offset < other.Span(wholeSize).End() && !yield(l.Range, other) {
					return
				}
			}
		}
	}
}

// leavesMemory reports whether the optimiser keeps a piece out of memory anywhere.
func leavesMemory(list []debuginfo.Location, p Piece) bool {
	for _, other := range overlapping(list, p) {
		if other.IsValue() {
			return true
		}
	}
	return false
}

// hasOtherValues reports whether a list puts a piece's bits anywhere else, except
// once on the operand stack, on their way there.
func hasOtherValues(list []debuginfo.Location, p Piece) bool {
	var previous Piece
	var end debuginfo.Address
	for r, other := range overlapping(list, p) {
		continues := previous.isOnStack() && r.Low == end
		if !previous.Empty() && !continues && (other.isOnStack() || !previous.Equal(other.Piece)) {
			return true
		}
		previous, end = other, r.High
	}
	return false
}

func (p Piece) isOnStack() bool {
	return slices.ContainsFunc(p.Slots(), func(s location.SlotID) bool { return s.Space == location.Operand })
}

// isIncomingPiece reports whether a piece is a parameter's local, as it arrived.
func (f *Frame) isIncomingPiece(v Variable, list []debuginfo.Location, p Piece) bool {
	code, err := f.code()
	return err == nil && p.IsValue() && len(p.Slots()) == 1 && f.isIncoming(code, v, list, p.Slots()[0])
}

package trust

import (
	"iter"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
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
	doubtDead       = "no code from this line on is known to read it, so a store to it may have been dropped, or its memory reused"
	doubtAdvanced   = "this function may have stored to it already, for a line that is still to come"
	doubtOverlaid   = "another object has used its memory, and may still be there"
	doubtDelayed    = "this function is about to store to it, perhaps for a line that has been passed"
	doubtGuessed    = "wasm-opt has moved this code, and it may belong to another inlined call"
	DoubtHidden     = "the name may mean another variable here, whose block the optimiser has lost"
	doubtEarly      = "its initialiser may not have run yet"
	doubtEnded      = "wasm-opt lost the end of its block, so it may be out of scope here"
	doubtLastKnown  = "the debug info has lost track of it, and this is what its last wasm local holds"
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

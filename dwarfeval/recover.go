package dwarfeval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/flow"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/layout"
)

var (
	errSignatureChanged = optimisedOut("the optimiser changed the function's signature")
	errOverwritten      = optimisedOut("the wasm local that it arrived in may have been overwritten")
	errIgnored          = optimisedOut("the function does not use it, so the caller may have passed anything")
)

// preferEntryValue replaces a doubted argument with its value on entry, which is
// certain, unless DWARF shows an assignment that may have been passed.
func (f *Frame) preferEntryValue(v Variable, list []debuginfo.Location, described site) site {
	isDoubted := func(p sitePiece) bool { return p.doubt != "" }
	if v.Kind != Argument || !slices.ContainsFunc(described.pieces, isDoubted) ||
		f.isPastPrologue() && slices.ContainsFunc(described.pieces, func(p sitePiece) bool { return hasOtherValues(list, p) }) {
		return described
	}
	entry, err := f.recoverArgument(v, list)
	if err != nil {
		entry = f.asArrived(v, list, described)
	}
	if slices.ContainsFunc(entry.pieces, func(p sitePiece) bool { return isDoubted(p) || p.err != nil }) {
		return described
	}
	return entry
}

// asArrived recovers an argument without a calling convention, where DWARF names the locals that it came in.
func (f *Frame) asArrived(v Variable, list []debuginfo.Location, described site) site {
	code, _ := f.code() // an incoming piece has code
	entry := site{unit: described.unit, recovered: true}
	for _, p := range described.pieces {
		if p.err != nil || !f.isIncomingPiece(v, list, p) || !f.arrivedIn(v, p, p.Slots()[0].Index) || p.Computes() {
			return described
		}
		p.doubt, p.err = "", f.checkArrived(code, p.Slots()[0].Index)
		entry.pieces = append(entry.pieces, p)
	}
	return entry
}

// recoverArgument finds an argument where the calling convention delivered it.
func (f *Frame) recoverArgument(v Variable, list []debuginfo.Location) (site, error) {
	if v.Kind != Argument || v.scope != f.function || !f.hasCConvention() {
		return site{}, ErrOptimisedOut
	}
	code, err := f.code()
	if err != nil {
		return site{}, err
	}
	arrived, ok := f.arrivalOf(code, v.entry)
	if !ok {
		return site{}, errSignatureChanged
	}
	if arrived.mode == ignored {
		size, _ := v.Type().Size()
		return site{constant: make([]byte, min(size, maxScalarSize)), recovered: true}, nil
	}
	if f.hasMoved(code, list, arrived) {
		return site{}, ErrOptimisedOut
	}
	s := site{unit: f.unit, recovered: true}
	for i := range uint32(len(arrived.types)) {
		p := sitePiece{Piece: location.InLocal(arrived.local+i, formatOf(f.unit)), err: f.checkArrived(code, arrived.local+i)}
		if len(arrived.types) > 1 {
			p.BitSize, p.offset = 64, 64*int64(i)
		}
		s.pieces = append(s.pieces, p)
	}
	if p := &s.pieces[0]; arrived.mode == byPointer && p.err == nil {
		p.Piece, s.behindLoaded, s.loads = p.AsAddress(), true, code.Loads(arrived.local)
		if slices.ContainsFunc(code.PointerUses(arrived.local, f.offset), func(use flow.PointerUse) bool { return !use.Loads }) {
			p.doubt = doubtStored
		}
	}
	return s, s.lost()
}

func (f *Frame) hasCConvention() bool {
	return f.Language() == debuginfo.LanguageC || f.Language() == debuginfo.LanguageCPP
}

func parametersOf(function debuginfo.Entry) []debuginfo.Entry {
	return slices.DeleteFunc(declaredIn(function), func(e debuginfo.Entry) bool { return e.Tag() != debuginfo.TagFormalParameter })
}

// checkArrived says why a parameter's local cannot be taken for the value that the caller meant.
func (f *Frame) checkArrived(code *flow.Function, local uint32) error {
	switch {
	case int(local) >= len(code.Signature.Params):
		return ErrOptimisedOut
	case !code.Untouched(local, f.offset):
		return errOverwritten
	case !code.Uses(local):
		return errIgnored
	}
	return nil
}

func (f *Frame) arrivalOf(code *flow.Function, param debuginfo.Entry) (arrival, bool) {
	function := f.function.Entry
	if convention, ok := function.Uint(debuginfo.AttrCallingConvention); ok && convention != conventionNormal {
		return arrival{}, false
	}
	// A clone, such as a coroutine's .resume, keeps the prototype but takes other arguments.
	if strings.Contains(function.Attr(debuginfo.AttrLinkageName).Text(), ".") {
		return arrival{}, false
	}
	params := parametersOf(function)
	_, variadic := function.Declaration().Params()
	all, ok := arrivals(function, params, variadic, code.Signature)
	i := slices.Index(params, param)
	if !ok || i < 0 {
		return arrival{}, false
	}
	return all[i], true
}

// hasMoved reports whether DWARF can have put the argument somewhere else by
// now, as it does after an assignment. The value on entry would then mislead.
func (f *Frame) hasMoved(code *flow.Function, list []debuginfo.Location, arrived arrival) bool {
	var elsewhere []debuginfo.Range
	for _, l := range list {
		pieces, _ := piecesOf(l)
		if l.Range != debuginfo.Everywhere && slices.ContainsFunc(pieces, func(p sitePiece) bool {
			local, ok := plainLocal(p.Piece, l.Unit)
			return !p.Empty() && (!ok || local-arrived.local >= uint32(len(arrived.types)))
		}) {
			elsewhere = append(elsewhere, l.Range)
		}
	}
	if _, err := f.base(); len(list) == 1 && list[0].Range == debuginfo.Everywhere && err != errPrologue { //nolint:errorlint // never wrapped
		// It has a home in the frame, which may have been assigned to.
		pieces, _ := piecesOf(list[0])
		return slices.ContainsFunc(pieces, sitePiece.UsesFrameBase) && f.isPastPrologue()
	}
	return len(elsewhere) > 0 && code.Follows(f.offset, f.program.coverage(elsewhere))
}

func (f *Frame) isPastPrologue() bool {
	end, _ := f.program.module.PrologueEnd(f.offset)
	return f.offset > end
}

var errMemberIgnored = optimisedOut("the function does not read it, so the caller may have passed anything")

// loadedOnly returns the object at an address, without the members that lie
// outside loads. Padding stays readable.
func (f *Frame) loadedOnly(t *debuginfo.Type, address uint64, loads []flow.Span) storage {
	size, _ := t.Size()
	var known []layout.Span
	for _, load := range loads {
		if load.Offset < uint64(size) {
			known = append(known, layout.Span{BitOffset: 8 * int64(load.Offset), BitSize: 8 * int64(min(load.Size, uint64(size)-load.Offset))})
		}
	}
	if l, err := f.program.layouts.Of(t); err == nil && len(known) > 0 {
		known = append(known, l.Padding...)
	}
	slices.SortStableFunc(known, func(a, b layout.Span) int { return cmp.Compare(a.BitOffset, b.BitOffset) })
	var pieces []piece
	end := int64(0)
	for _, span := range append(known, layout.Span{BitOffset: 8 * size}) {
		if span.BitOffset > end {
			pieces = append(pieces, piece{Span: layout.Span{BitOffset: end, BitSize: span.BitOffset - end}, err: errMemberIgnored})
			end = span.BitOffset
		}
		if span.End() <= end {
			continue
		}
		if n := len(pieces); n == 0 || pieces[n-1].err != nil {
			pieces = append(pieces, piece{Span: layout.Span{BitOffset: end}, address: address, skip: end})
		}
		pieces[len(pieces)-1].BitSize += span.End() - end
		end = span.End()
	}
	if len(pieces) == 0 {
		return inMemory(address)
	}
	s := scattered(pieces)
	s.inMemory, s.address = true, address
	return s.part(0, 8*size)
}

package trust

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
)

// maxEmptySize bounds the bytes that stand for a record without members.
const maxEmptySize = 64

var (
	errSignatureChanged = OptimisedOut("the optimiser changed the function's signature")
	errOverwritten      = OptimisedOut("the wasm local that it arrived in may have been overwritten")
	errInlined          = OptimisedOut("this call is inlined, and its caller's frame may have what was passed")
	errIgnored          = OptimisedOut("the function does not use it, so the caller may have passed anything")
)

// preferEntryValue replaces a doubted argument with its value on entry, which is
// certain, unless DWARF shows an assignment that may have been passed.
func (f *Frame) preferEntryValue(v Variable, list []debuginfo.Location, described Site) Site {
	isDoubted := func(p Piece) bool { return p.Doubt != "" }
	if v.Kind != Argument || !slices.ContainsFunc(described.Pieces, isDoubted) ||
		f.isPastPrologue() && slices.ContainsFunc(described.Pieces, func(p Piece) bool { return hasOtherValues(list, p) }) {
		return described
	}
	entry, err := f.recoverArgument(v, list)
	if err != nil {
		entry = f.asArrived(v, list, described)
	}
	if slices.ContainsFunc(entry.Pieces, func(p Piece) bool { return isDoubted(p) || p.Err != nil }) {
		return described
	}
	return entry
}

// asArrived recovers an argument without a calling convention, where DWARF names the locals that it came in.
func (f *Frame) asArrived(v Variable, list []debuginfo.Location, described Site) Site {
	code, _ := f.code() // an incoming piece has code
	entry := Site{Unit: described.Unit, Recovered: true}
	for _, p := range described.Pieces {
		if p.Err != nil || !f.isIncomingPiece(v, list, p) || !f.arrivedIn(v, p, p.Slots()[0].Index) || p.Computes() {
			return described
		}
		p.Doubt, p.Err = "", f.checkArrived(code, p.Slots()[0].Index)
		entry.Pieces = append(entry.Pieces, p)
	}
	return entry
}

// recoverArgument finds an argument where the calling convention delivered it.
func (f *Frame) recoverArgument(v Variable, list []debuginfo.Location) (Site, error) {
	if v.Kind == Argument && v.Scope != f.function && len(list) == 0 {
		return Site{}, errInlined
	}
	if v.Kind != Argument || v.Scope != f.function || !f.hasCConvention() {
		return Site{}, location.ErrOptimisedOut
	}
	code, err := f.code()
	if err != nil {
		return Site{}, err
	}
	arrived, ok := f.arrivalOf(code, v.Entry)
	if !ok {
		return Site{}, errSignatureChanged
	}
	if arrived.mode == ignored {
		size, _ := v.Type().Size()
		return Site{Constant: make([]byte, min(size, maxEmptySize)), Recovered: true}, nil
	}
	if f.hasMoved(code, list, arrived) {
		return Site{}, location.ErrOptimisedOut
	}
	s := Site{Unit: f.unit, Recovered: true}
	for i := range uint32(len(arrived.types)) {
		p := Piece{Piece: location.InLocal(arrived.local+i, FormatOf(f.unit)), Err: f.checkArrived(code, arrived.local+i)}
		if len(arrived.types) > 1 {
			p.BitSize, p.Offset = 64, 64*int64(i)
		}
		s.Pieces = append(s.Pieces, p)
	}
	if p := &s.Pieces[0]; arrived.mode == byPointer && p.Err == nil {
		p.Piece, s.OnlyLoaded, s.Loads = p.AsAddress(), true, code.Loads(arrived.local)
		if size, _ := v.Type().Size(); slices.ContainsFunc(code.Accesses(flow.Parameter(arrived.local), uint64(size)), func(a flow.Access) bool {
			return !isLoad(a) && (f.before().Has(a) || a.Offset == f.offset && a.Kind == flow.Pass)
		}) {
			p.Doubt = doubtStored
		}
	}
	return s, s.lost()
}

func (f *Frame) hasCConvention() bool {
	return f.unit.Language() == debuginfo.LanguageC || f.unit.Language() == debuginfo.LanguageCPP
}

func parametersOf(function debuginfo.Entry) []debuginfo.Entry {
	return slices.DeleteFunc(DeclaredIn(function), func(e debuginfo.Entry) bool { return e.Tag() != debuginfo.TagFormalParameter })
}

// CheckArrived says why a local does not hold an argument as it arrived, or nil if it does.
func (f *Frame) CheckArrived(local uint32) error {
	code, err := f.code()
	if err != nil {
		return err
	}
	return f.checkArrived(code, local)
}

// checkArrived says why a parameter's local cannot be taken for the value that the caller meant.
func (f *Frame) checkArrived(code *flow.Function, local uint32) error {
	switch {
	case int(local) >= len(code.Signature.Params):
		return location.ErrOptimisedOut
	case !code.Untouched(local, f.offset):
		return errOverwritten
	case !code.Uses(local):
		return errIgnored
	}
	return nil
}

func (f *Frame) arrivalOf(code *flow.Function, param debuginfo.Entry) (arrival, bool) {
	function := f.function.Entry
	if !keepsItsSignature(function) {
		return arrival{}, false
	}
	params := parametersOf(function)
	_, variadic := function.Declaration().Params()
	all, ok := arrivals(function, params, variadic, code.Signature)
	i := slices.Index(params, param)
	if !ok || i < 0 || all[i].mode == byPointer && f.program.hasMultipleResults() {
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
		if l.Range != debuginfo.Everywhere && slices.ContainsFunc(pieces, func(p Piece) bool {
			local, ok := plainLocal(p.Piece, l.Unit)
			return !p.Empty() && (!ok || local-arrived.local >= uint32(len(arrived.types)))
		}) {
			elsewhere = append(elsewhere, l.Range)
		}
	}
	if _, err := f.base(); len(list) == 1 && list[0].Range == debuginfo.Everywhere && err != errPrologue { //nolint:errorlint // never wrapped
		// It has a home in the frame, which may have been assigned to.
		pieces, _ := piecesOf(list[0])
		return slices.ContainsFunc(pieces, Piece.UsesFrameBase) && f.isPastPrologue()
	}
	return len(elsewhere) > 0 && code.Follows(f.offset, f.program.coverage(elsewhere))
}

func (f *Frame) isPastPrologue() bool {
	end, _ := f.program.module.PrologueEnd(f.offset)
	return f.offset > end
}

package trust

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/layout"
)

// Site is where a variable is at the frame's instruction, as far as that is
// known without running anything.
type Site struct {
	Unit     *debuginfo.Unit
	Pieces   []Piece
	Constant []byte // the value, where there are no pieces
	Doubt    string // why the constant is uncertain
	// Unset, if not nil, says why the place holds no value yet.
	Unset error
	// Recovered says that this is an argument's value on entry.
	Recovered bool
	// OnlyLoaded says that only the bytes in Loads can be believed. They are what
	// the function reads of an argument that was recovered through its pointer.
	OnlyLoaded bool
	Loads      []flow.Span
}

// Piece is a piece of a location, checked against the code.
type Piece struct {
	location.Piece
	Offset int64 // in bits, from the object's start
	Err    error
	Doubt  string // why it is uncertain
}

// lost returns why no piece can be had, or nil if one can.
func (s Site) lost() error {
	var reason error
	for _, p := range s.Pieces {
		if p.Err == nil {
			return nil
		}
		if reason == nil || !p.Empty() {
			reason = p.Err
		}
	}
	return reason
}

// OptimisedOut returns the error of a value that the program does not keep, for a reason.
func OptimisedOut(reason string) error { return fmt.Errorf("%w: %s", location.ErrOptimisedOut, reason) }

// FormatOf returns the sizes that a unit fixes for its expressions.
func FormatOf(u *debuginfo.Unit) location.Format {
	return location.Format{AddressSize: u.AddressSize(), OffsetSize: u.OffsetSize()}
}

// SiteOf finds a variable by its DWARF or, failing that, by the calling convention.
func (f *Frame) SiteOf(v Variable) (Site, error) {
	s, err := f.findSite(v)
	if err == nil && f.mayBeMistaken(v) {
		s.Doubt = DoubtHidden
		for i := range s.Pieces {
			s.Pieces[i].Doubt = DoubtHidden
		}
	}
	return s, err
}

func (f *Frame) findSite(v Variable) (Site, error) {
	list, err := v.Entry.Locations(debuginfo.AttrLocation)
	if err != nil {
		return Site{}, err
	}
	if constant := v.Entry.Attr(debuginfo.AttrConstValue); len(list) == 0 && constant.Exists() {
		s := Site{Constant: ConstantBytes(constant, v.Type())}
		if v.Kind != Global && (!isSetOnce(v) || f.isOptimised()) {
			s.Doubt = doubtFolded
		}
		return s, nil
	}
	s, err := f.describedSite(v, list)
	switch err = cmp.Or(err, s.lost()); {
	case errors.Is(err, errAmbiguousAddress):
		return s, err
	case err == nil:
		return f.preferEntryValue(v, list, s), nil
	}
	recovered, failure := f.recoverArgument(v, list)
	if failure == nil {
		return recovered, nil
	}
	if last, found := f.lastKnownSite(v, list); found {
		return last, nil
	}
	if err == location.ErrOptimisedOut { //nolint:errorlint // any other error says more
		err = failure
	}
	return Site{}, err
}

var errAmbiguousAddress = errors.New("its location is not certain here, because the offsets of this compacted code " +
	"had to be recovered; give the uncompacted module as the debug file")

// Current returns the entry of a list that holds whichever address the instruction has.
func (f *Frame) Current(list []debuginfo.Location) (debuginfo.Location, error) {
	for _, l := range list {
		switch {
		case l.Contains(f.address.low) && l.Contains(f.address.high):
			return l, nil
		case f.address.meets(l.Range):
			return l, errAmbiguousAddress
		}
	}
	return debuginfo.Location{}, location.ErrOptimisedOut
}

func (f *Frame) describedSite(v Variable, list []debuginfo.Location) (Site, error) {
	current, err := f.Current(list)
	if errors.Is(err, location.ErrOptimisedOut) && v.Kind == Local && f.hasCConvention() && f.sinceDeclaration(v) <= 0 && !f.isOptimised() {
		err = ErrNotInitialised // An array of variable length has no place before its declaration.
	}
	if err != nil {
		return Site{}, err
	}
	pieces, err := piecesOf(current)
	if err != nil || len(pieces) == 0 {
		return Site{}, cmp.Or(err, location.ErrOptimisedOut)
	}
	s := Site{Unit: current.Unit, Pieces: pieces}
	for i := range pieces {
		p := &pieces[i]
		switch {
		case p.Empty():
			p.Err = location.ErrOptimisedOut
		case v.Kind == Global:
			p.Doubt = f.doubtStatic(v, *p)
		case f.pointsByParameter(*p):
			f.followParameter(v, p)
		default:
			f.judge(v, list, p)
		}
	}
	if p := &pieces[0]; p.BitSize == 0 && errors.Is(p.Err, ErrNotInitialised) && !errors.As(p.Err, new(placeless)) {
		s.Unset, p.Err = p.Err, nil
	}
	if v.Kind == Argument && pieces[0].BitSize == 0 && hidesIndirection(current.Unit, v.Type()) {
		pieces[0].Piece = pieces[0].AsAddress()
	}
	return s, nil
}

// judge gives a piece of a local variable or an argument its error or its doubt.
func (f *Frame) judge(v Variable, list []debuginfo.Location, p *Piece) {
	if p.Doubt, p.Err = f.checkPiece(v, list, *p); p.Err == nil {
		p.Err = f.checkSet(v, *p)
	}
	if p.Doubt == "" && p.Err == nil {
		p.Doubt = f.doubt(v, list, *p)
	}
	if p.Doubt == "" && p.Err == nil {
		p.Doubt = f.doubtScope(v, *p)
	}
}

// doubtScope says why the source may not have reached a variable's declaration, or may have left its block.
func (f *Frame) doubtScope(v Variable, p Piece) string {
	switch {
	case f.isGuessed:
		return doubtGuessed
	case v.Kind != Local || isStatic(v, p):
		return ""
	case f.mayBeOutOfScope(v, p):
		return doubtEnded
	case f.isOptimised() && p.IsValue() && f.sinceDeclaration(v) <= 0, !f.isLineSure && f.sharesEarlierPlace(v), f.mayAwaitValue(v, p):
		return doubtEarly
	}
	return ""
}

// maxPieceBits keeps the offsets of pieces from overflowing.
const maxPieceBits = 1 << 40

func piecesOf(l debuginfo.Location) ([]Piece, error) {
	parsed, err := location.Parse(l.Expr, FormatOf(l.Unit))
	pieces := make([]Piece, len(parsed))
	offset := int64(0)
	for i, p := range parsed {
		if p.BitSize > maxPieceBits || p.BitOffset > maxPieceBits {
			return nil, errors.New("its location has a piece larger than any object")
		}
		pieces[i] = Piece{Piece: p, Offset: offset}
		offset += int64(p.BitSize)
	}
	return pieces, err
}

// Span returns which bits of an object of some size the piece is.
func (p Piece) Span(objectSize int64) layout.Span {
	return layout.Span{BitOffset: p.Offset, BitSize: cmp.Or(int64(p.BitSize), 8*objectSize)}
}

// hidesIndirection reports whether a parameter is behind the pointer that its
// location calls its value. Until LLVM 12, which was in development through
// 2020, every wasm location ended in DW_OP_stack_value.
func hidesIndirection(u *debuginfo.Unit, t *debuginfo.Type) bool {
	if !t.Unaliased().IsRecord() {
		return false
	}
	_, version, isClang := strings.Cut(u.Producer(), "clang version ")
	majorText, _, _ := strings.Cut(version, ".")
	major, err := strconv.Atoi(majorText)
	if !isClang || err != nil || major > 12 || classify(t, u.AddressSize()).mode != byPointer {
		return false
	}
	size, _ := t.Size()
	return major < 12 || size > 8
}

// ConstantBytes returns a DW_AT_const_value as an object of type t would hold it.
func ConstantBytes(constant debuginfo.Value, t *debuginfo.Type) []byte {
	if block, ok := constant.Block(); ok {
		return block
	}
	bits, ok := constant.Uint()
	if !ok {
		return append([]byte(constant.Text()), 0)
	}
	fill := byte(0)
	if constant.Form == debuginfo.FormSdata && int64(bits) < 0 {
		fill = 0xff
	}
	data := binary.LittleEndian.AppendUint64(nil, bits)
	if t.IsInteger() {
		return append(data, slices.Repeat([]byte{fill}, 8)...)
	}
	return data
}

// IndexedAddress returns a reader of a unit's part of .debug_addr.
func IndexedAddress(u *debuginfo.Unit) func(index uint64) (uint64, error) {
	return func(index uint64) (uint64, error) {
		address, err := u.Address(index)
		return uint64(address), err
	}
}

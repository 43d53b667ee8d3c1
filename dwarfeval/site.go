package dwarfeval

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/flow"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/layout"
)

// site is where a variable is at the frame's instruction, as far as that is
// known without running anything.
type site struct {
	unit      *debuginfo.Unit
	pieces    []sitePiece
	constant  []byte // the value, where there are no pieces
	doubt     string // why the constant is uncertain
	recovered bool
	// loads, for an argument recovered through its pointer, is what the function reads of it.
	loads        []flow.Span
	behindLoaded bool
}

// sitePiece is a piece of a location, checked against the code.
type sitePiece struct {
	location.Piece
	offset int64 // in bits, from the object's start
	err    error
	doubt  string // why it is uncertain
}

// lost returns why no piece can be had, or nil if one can.
func (s site) lost() error {
	var reason error
	for _, p := range s.pieces {
		if p.err == nil {
			return nil
		}
		if reason == nil || !p.Empty() {
			reason = p.err
		}
	}
	return reason
}

func optimisedOut(reason string) error { return fmt.Errorf("%w: %s", ErrOptimisedOut, reason) }

func formatOf(u *debuginfo.Unit) location.Format {
	return location.Format{AddressSize: u.AddressSize(), OffsetSize: u.OffsetSize()}
}

// siteOf finds a variable by its DWARF or, failing that, by the calling convention.
func (f *Frame) siteOf(v Variable) (site, error) {
	list, err := v.entry.Locations(debuginfo.AttrLocation)
	if err != nil {
		return site{}, err
	}
	if constant := v.entry.Attr(debuginfo.AttrConstValue); len(list) == 0 && constant.Exists() {
		s := site{constant: constantBytes(constant, v.Type())}
		if v.Kind != Global && (!isSetOnce(v) || f.isOptimised()) {
			s.doubt = doubtFolded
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
	if err == ErrOptimisedOut { //nolint:errorlint // any other error says more
		err = failure
	}
	return site{}, err
}

var errAmbiguousAddress = errors.New("its location is not certain here, because the offsets of this compacted code " +
	"had to be recovered; give the uncompacted module as the debug file")

// current returns the entry of a list that holds whichever address the instruction has.
func (f *Frame) current(list []debuginfo.Location) (debuginfo.Location, error) {
	for _, l := range list {
		switch {
		case l.Contains(f.address.low) && l.Contains(f.address.high):
			return l, nil
		case f.address.meets(l.Range):
			return l, errAmbiguousAddress
		}
	}
	return debuginfo.Location{}, ErrOptimisedOut
}

func (f *Frame) describedSite(v Variable, list []debuginfo.Location) (site, error) {
	current, err := f.current(list)
	if err != nil {
		return site{}, err
	}
	pieces, err := piecesOf(current)
	if err != nil || len(pieces) == 0 {
		return site{}, cmp.Or(err, ErrOptimisedOut)
	}
	for i := range pieces {
		p := &pieces[i]
		if p.Empty() {
			p.err = ErrOptimisedOut
		} else if v.Kind != Global {
			if p.doubt, p.err = f.checkPiece(v, list, *p); p.doubt == "" && p.err == nil {
				p.doubt = f.doubt(v, list, *p)
			}
		}
	}
	if v.Kind == Argument && pieces[0].BitSize == 0 && hidesIndirection(current.Unit, v.Type()) {
		pieces[0].Piece = pieces[0].AsAddress()
	}
	return site{unit: current.Unit, pieces: pieces}, nil
}

// maxPieceBits keeps the offsets of pieces from overflowing.
const maxPieceBits = 1 << 40

func piecesOf(l debuginfo.Location) ([]sitePiece, error) {
	parsed, err := location.Parse(l.Expr, formatOf(l.Unit))
	pieces := make([]sitePiece, len(parsed))
	offset := int64(0)
	for i, p := range parsed {
		if p.BitSize > maxPieceBits || p.BitOffset > maxPieceBits {
			return nil, errors.New("its location has a piece larger than any object")
		}
		pieces[i] = sitePiece{Piece: p, offset: offset}
		offset += int64(p.BitSize)
	}
	return pieces, err
}

func (p sitePiece) span(objectSize int64) layout.Span {
	return layout.Span{BitOffset: p.offset, BitSize: cmp.Or(int64(p.BitSize), 8*objectSize)}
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

// constantBytes returns a DW_AT_const_value as an object of type t would hold it.
func constantBytes(constant debuginfo.Value, t *debuginfo.Type) []byte {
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
	if isInteger(t) {
		return append(data, slices.Repeat([]byte{fill}, 8)...)
	}
	return data
}

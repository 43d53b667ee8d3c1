package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/layout"
)

// Read returns the value of one of the frame's variables.
func (f *Frame) Read(v Variable) *Value {
	if v.capture != nil {
		return v.capture.read(f).Named(v.Name)
	}
	t := v.Type()
	source := Value{frame: f}
	var s storage
	if where, err := f.siteOf(v); err != nil {
		source.Err = err
	} else {
		source.Recovered = where.recovered
		s, source.Doubt, source.Err = f.locate(where, t)
		source.doubted = source.Doubt != ""
	}
	value := source.derive(v.Name, t, s)
	value.ByValue = v.Kind == Argument && t.Unaliased().IsRecord()
	return value
}

// locate runs a site's expressions.
func (f *Frame) locate(where site, t *debuginfo.Type) (s storage, doubt string, err error) {
	if where.pieces == nil {
		return immediate(where.constant), where.doubt, nil
	}
	size, _ := t.Size()
	var pieces []piece
	for _, p := range where.pieces {
		pieces = append(pieces, f.locatePiece(where.unit, p, size))
	}
	if whole := pieces[0]; where.pieces[0].BitSize == 0 && whole.data == nil && whole.target == nil {
		if where.behindLoaded && whole.err == nil {
			return f.loadedOnly(t, whole.address, where.loads), whole.doubt, nil
		}
		return inMemory(whole.address), whole.doubt, whole.err
	}
	if end := pieces[len(pieces)-1].End(); end < 8*size {
		pieces = append(pieces, piece{Span: layout.Span{BitOffset: end, BitSize: 8*size - end}, err: ErrOptimisedOut})
	}
	return scattered(pieces), "", nil
}

func (f *Frame) locatePiece(unit *debuginfo.Unit, p sitePiece, objectSize int64) piece {
	located := piece{Span: p.span(objectSize), err: p.err, skip: int64(p.BitOffset), doubt: p.doubt}
	if p.err != nil {
		return located
	}
	result, err := p.Evaluate(f.contextFor(unit, p.Piece), uint64(objectSize))
	located.err, located.address = err, result.Address
	if result.Ambiguous {
		located.doubt = doubtComputed
	}
	switch {
	case err != nil:
	case result.Kind == location.ImplicitPointer:
		located.err = optimisedOut("only what it points to is known")
		located.target = func() *Value { return f.implicitTarget(unit, result) }
	case result.Kind == location.Immediate && 8*int64(len(result.Bytes)) < located.skip+located.BitSize:
		located.err = optimisedOut("the debug info gives fewer bits than it has")
	case result.Kind == location.Immediate:
		located.data = append([]byte{}, result.Bytes...)
	}
	return located
}

func (f *Frame) implicitTarget(unit *debuginfo.Unit, pointer location.Result) *Value {
	variable := f.concrete(unit.EntryAtSectionOffset(pointer.Entry))
	if isReference(variable.Type()) {
		return (&Value{frame: f}).nothing("", ErrOptimisedOut)
	}
	whole := f.Read(variable)
	size, _ := whole.Type.Size()
	if pointer.Offset < 0 || pointer.Offset > size {
		return whole.fail(errors.New("it points outside its target"))
	}
	return whole.derive("", debuginfo.Void, whole.part(8*pointer.Offset, 8*(size-pointer.Offset)))
}

// evaluate runs an expression for a number: a member's address, given the object's, or a bound.
func (f *Frame) evaluate(unit *debuginfo.Unit, expression []byte, object *uint64) (uint64, error) {
	pieces, err := location.Parse(expression, formatOf(unit))
	if err != nil || len(pieces) != 1 {
		return 0, cmp.Or(err, ErrOptimisedOut)
	}
	p := pieces[0].AsAddress()
	var result location.Result
	if object != nil {
		result, err = p.EvaluateMember(f.contextFor(unit, p), *object)
	} else {
		result, err = p.Evaluate(f.contextFor(unit, p), uint64(f.PointerSize()))
	}
	return result.Address, err
}

// context is what an expression of some unit sees of the frame.
type context struct {
	Machine
	frame *Frame
	unit  *debuginfo.Unit
	piece location.Piece
}

func (f *Frame) contextFor(unit *debuginfo.Unit, p location.Piece) location.Context {
	return context{f.machine, f, unit, p}
}

func (c context) Slot(id location.SlotID) (Slot, error) {
	switch id.Space {
	case location.Local:
		return c.Local(id.Index)
	case location.Operand:
		return c.Operand(id.Index)
	}
	index, exists, err := c.frame.baseGlobal(c.unit, c.piece, id.Index)
	if err != nil || !exists {
		return Slot{Size: c.unit.AddressSize()}, err
	}
	return c.Global(index)
}

func (c context) EntrySlot(id location.SlotID) (Slot, error) {
	code, err := c.frame.code()
	if err != nil || id.Space != location.Local {
		return Slot{}, cmp.Or(err, ErrOptimisedOut)
	}
	if err := c.frame.checkArrived(code, id.Index); err != nil {
		return Slot{}, err
	}
	return c.Local(id.Index)
}

func (c context) FrameBase() (uint64, error) {
	base, err := c.frame.base()
	if err != nil {
		return 0, err
	}
	slot, err := c.Local(base.Slot.Index)
	return slot.Lo, err
}

func (c context) ThreadBase() (uint64, error) {
	if c.frame.program.hasNoThreadBlock() {
		return 0, nil
	}
	slot, err := c.frame.global(threadBase)
	return slot.Lo, err
}

func (c context) IndexedAddress(index uint64) (uint64, error) { return indexedAddress(c.unit)(index) }

func indexedAddress(u *debuginfo.Unit) func(index uint64) (uint64, error) {
	return func(index uint64) (uint64, error) {
		address, err := u.Address(index)
		return uint64(address), err
	}
}

func (c context) BaseType(offset uint64) (location.BaseType, error) {
	t := c.unit.EntryAt(offset).AsType()
	size, _ := t.Size()
	base := location.BaseType{Size: int(min(size, maxScalarSize)), Encoding: location.Unsigned}
	switch {
	case t.Kind != debuginfo.KindBase:
		return base, fmt.Errorf("DWARF expression names no base type at %#x", offset)
	case t.Encoding() == debuginfo.EncodingFloat:
		base.Encoding = location.Float
	case isSigned(t):
		base.Encoding = location.Signed
	}
	return base, nil
}

func (c context) Procedure(offset uint64, inSection bool) ([]byte, error) {
	entryAt := c.unit.EntryAt
	if inSection {
		entryAt = c.unit.EntryAtSectionOffset
	}
	list, err := entryAt(offset).Locations(debuginfo.AttrLocation)
	if err != nil || len(list) == 0 {
		return nil, err
	}
	current, err := c.frame.current(list)
	return current.Expr, err
}

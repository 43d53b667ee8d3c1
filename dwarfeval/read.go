package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/layout"
)

// Read returns the value of one of the frame's variables.
func (f *Frame) Read(v Variable) *Value {
	if v.capture != nil {
		value := v.capture.read(f).Named(v.Name)
		if value.Err != nil {
			if onEntry, ok := f.readOnEntry(v); ok {
				return onEntry
			}
		}
		return value
	}
	t := v.Type()
	source := Value{frame: f}
	var s storage
	if v.Kind == Global {
		f.named.Store(v.entry, nil)
	}
	if global, isShared := f.sharedGlobal(v); isShared {
		s.inMemory = true
		s.address, source.Err = f.sharedAddress(global)
	} else if where, err := f.trust.SiteOf(v.declared()); err != nil {
		if value, ok := f.readOnEntry(v); ok {
			return value
		}
		source.Err = err
	} else {
		source.Recovered = where.Recovered
		s, source.Doubt, source.Err = f.locate(where, t)
		source.doubted = source.Doubt != ""
		if where.Unset != nil && source.Err == nil {
			source.Err, source.unset = where.Unset, true
		}
	}
	value := source.derive(v.Name, t, s)
	value.ByValue = v.Kind == Argument && t.Unaliased().IsRecord()
	return value
}

// locate runs a site's expressions.
func (f *Frame) locate(where trust.Site, t *debuginfo.Type) (s storage, doubt string, err error) {
	if where.Pieces == nil {
		return immediate(where.Constant), where.Doubt, nil
	}
	size, _ := t.Size()
	var pieces []piece
	for _, p := range where.Pieces {
		pieces = append(pieces, f.locatePiece(where.Unit, p, size))
	}
	if whole := pieces[0]; where.Pieces[0].BitSize == 0 && whole.data == nil && whole.target == nil {
		if where.OnlyLoaded && whole.err == nil {
			return f.loadedOnly(t, whole.address, where.Loads), whole.doubt, nil
		}
		return inMemory(whole.address), whole.doubt, whole.err
	}
	if end := pieces[len(pieces)-1].End(); end < 8*size {
		pieces = append(pieces, piece{Span: layout.Span{BitOffset: end, BitSize: 8*size - end}, err: ErrOptimisedOut})
	}
	return scattered(pieces), "", nil
}

func (f *Frame) locatePiece(unit *debuginfo.Unit, p trust.Piece, objectSize int64) piece {
	located := piece{Span: p.Span(objectSize), err: p.Err, skip: int64(p.BitOffset), doubt: p.Doubt}
	if p.Err != nil {
		return located
	}
	result, err := p.Evaluate(f.contextFor(unit, p.Piece), uint64(objectSize))
	located.err, located.address = err, result.Address
	if result.Ambiguous {
		located.doubt = trust.DoubtComputed
	}
	switch {
	case err != nil:
	case result.Kind == location.ImplicitPointer:
		located.err = trust.OptimisedOut("only what it points to is known")
		located.target = func() *Value { return f.implicitTarget(unit, result) }
	case result.Kind == location.Immediate && 8*int64(len(result.Bytes)) < located.skip+located.BitSize:
		located.err = trust.OptimisedOut("the debug info gives fewer bits than it has")
	case result.Kind == location.Immediate:
		located.data = append([]byte{}, result.Bytes...)
	}
	return located
}

func (f *Frame) implicitTarget(unit *debuginfo.Unit, pointer location.Result) *Value {
	variable := f.concrete(unit.EntryAtSectionOffset(pointer.Entry))
	if variable.Type().IsReference() {
		return (&Value{frame: f}).Nothing("", ErrOptimisedOut)
	}
	whole := f.Read(variable)
	size, _ := whole.Type.Size()
	if pointer.Offset < 0 || pointer.Offset > size {
		return whole.Fail(errors.New("it points outside its target"))
	}
	return whole.derive("", debuginfo.Void, whole.part(8*pointer.Offset, 8*(size-pointer.Offset)))
}

// evaluate runs an expression for a number: a member's address, given the object's, or a bound.
func (f *Frame) evaluate(unit *debuginfo.Unit, expression []byte, object *uint64) (uint64, error) {
	pieces, err := location.Parse(expression, trust.FormatOf(unit))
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
	if id.Space != location.Local {
		return Slot{}, ErrOptimisedOut
	}
	if err := c.frame.trust.CheckArrived(id.Index); err != nil {
		return Slot{}, err
	}
	return c.Local(id.Index)
}

func (c context) FrameBase() (uint64, error) {
	base, err := c.frame.trust.FrameBase()
	if err != nil {
		return 0, err
	}
	slot, err := c.Local(base)
	return slot.Lo, err
}

func (c context) ThreadBase() (uint64, error) {
	if c.frame.program.hasNoThreadBlock() {
		return 0, nil
	}
	slot, err := c.frame.global(threadBase)
	return slot.Lo, err
}

func (c context) IndexedAddress(index uint64) (uint64, error) {
	return trust.IndexedAddress(c.unit)(index)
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
	current, err := c.frame.trust.Current(list)
	return current.Expr, err
}

package location

import (
	"errors"
	"fmt"
	"slices"
)

// maxCallDepth bounds the nesting of DW_OP_call* and DW_OP_entry_value.
const maxCallDepth = 16

// Slot is the content of a wasm local, global or operand.
type Slot struct {
	// Size is 4, 8 or 16 bytes, or 0 for a reference, which has no bits.
	Size int
	// Lo and Hi are the bit pattern, low half first.
	Lo, Hi uint64
}

// Context gives an expression the state of the program and the tables of its unit.
type Context interface {
	Slot(id SlotID) (Slot, error)
	// EntrySlot returns what the slot held when the function was entered.
	EntrySlot(id SlotID) (Slot, error)
	ReadMemory(address uint64, buffer []byte) error
	FrameBase() (uint64, error)
	ThreadBase() (uint64, error)
	// IndexedAddress returns an entry of the unit's part of .debug_addr.
	IndexedAddress(index uint64) (uint64, error)
	// BaseType describes the entry at an offset from the unit's start.
	BaseType(offset uint64) (BaseType, error)
	// Procedure returns the location expression of the entry at an offset from
	// the start of the unit or, if inSection, of .debug_info.
	Procedure(offset uint64, inSection bool) ([]byte, error)
}

// Kind says what a [Result] holds.
type Kind uint8

// The kinds of result.
const (
	InMemory        Kind = iota // the bits are at Address
	Immediate                   // the bits are Bytes, and have no address
	ImplicitPointer             // a pointer, optimised out, to Offset bytes into the variable at Entry
)

// Result says where a piece's bits are.
type Result struct {
	Kind    Kind
	Address uint64
	Bytes   []byte
	Entry   uint64
	Offset  int64
	// Ambiguous is set if the result depends on a signedness that the
	// expression does not state.
	Ambiguous bool
}

// ErrOptimisedOut is the result of an empty piece.
var ErrOptimisedOut = errors.New("optimised out")

var errStackEmpty = errors.New("DWARF expression takes more from its stack than it put there")

type evaluator struct {
	context   Context
	format    Format
	valueSize int
	object    *uint64
	stack     []number
	steps     int
	depth     int
	atEntry   bool
	ambiguous bool
}

// Evaluate locates the piece. The object that it is part of has objectSize bytes.
func (p Piece) Evaluate(context Context, objectSize uint64) (Result, error) {
	if p.BitSize > 0 {
		objectSize = (p.BitSize + 7) / 8
	}
	e := evaluator{context: context, format: p.format, valueSize: int(min(objectSize, 8))}
	return e.locate(p)
}

// EvaluateMember locates a member or virtual base of the object at an address.
func (p Piece) EvaluateMember(context Context, object uint64) (Result, error) {
	e := evaluator{context: context, format: p.format, object: &object}
	e.pushAddress(object)
	return e.locate(p)
}

func (e *evaluator) locate(p Piece) (Result, error) {
	if p.Empty() {
		return Result{}, ErrOptimisedOut
	}
	if len(e.stack) == 0 && p.ops[0].code == opPlusUconst {
		// LLVM writes just the offset of a variable in a frame whose base it did not keep.
		return Result{}, fmt.Errorf("%w: the function keeps no frame base", ErrOptimisedOut)
	}
	switch last := p.ops[len(p.ops)-1]; last.code {
	case opImplicitValue:
		return Result{Kind: Immediate, Bytes: last.block}, nil
	case opImplicitPointer:
		return Result{Kind: ImplicitPointer, Entry: last.a, Offset: int64(last.b)}, nil
	}
	if !p.isValue() {
		e.valueSize = e.format.AddressSize
	}
	if err := e.run(p.AsAddress()); err != nil {
		return Result{}, err
	}
	top, err := e.pop()
	switch {
	case err != nil:
		return Result{}, err
	case p.isValue():
		return Result{Kind: Immediate, Bytes: top.bytes(), Ambiguous: e.ambiguous}, nil
	}
	return Result{Address: e.addressType().integer(top.lo).lo, Ambiguous: e.ambiguous}, nil
}

func (e *evaluator) run(p Piece) error {
	for next := 0; next < len(p.ops); {
		if e.steps++; e.steps > MaxOperations {
			return fmt.Errorf("DWARF expression takes more than %d steps", MaxOperations)
		}
		var err error
		if length := e.extend(p.ops[next:]); length > 0 {
			next += length
		} else if op := p.ops[next]; op.code == opBra || op.code == opSkip {
			next, err = e.branch(p, next)
		} else {
			next, err = next+1, e.step(op)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// branch returns the index of the operation that runs after the branch at index.
func (e *evaluator) branch(p Piece, index int) (int, error) {
	op := p.ops[index]
	if op.code == opBra {
		if condition, err := e.pop(); err != nil || condition.lo|condition.hi == 0 {
			return index + 1, err
		}
	}
	target, found := slices.BinarySearchFunc(p.ops, int(op.a), func(o operation, at int) int { return o.at - at })
	if !found && int(op.a) != p.end {
		return 0, errors.New("DWARF expression branches to no operation")
	}
	return target, nil
}

// extend runs the idioms by which DWARF 4, which has no DW_OP_convert, widens
// an integer, and returns how many operations it consumed. Run step by step,
// they would compute in the width of the narrow value.
func (e *evaluator) extend(ops []operation) int {
	width, length := extensionAt(ops)
	if length == 0 || len(e.stack) == 0 {
		return 0
	}
	top := &e.stack[len(e.stack)-1]
	if top.Encoding != generic || top.Size > 8 {
		return 0
	}
	bits := truncate(top.lo, width)
	if length == len(signExtension) {
		bits = uint64(signExtend(bits, width))
	}
	size := max(top.Size, e.valueSize, 4)
	if width >= 32 {
		size = 8
	}
	*top = BaseType{Size: size}.integer(bits)
	return length
}

var signExtension = [...]opcode{opDup, opConstu, opShr, opConstu, opNot, opMul, opConstu, opShl, opOr}

// extensionAt recognises a zero or sign extension from width bits.
func extensionAt(ops []operation) (width, length int) {
	if len(ops) >= 2 && ops[0].code == opConstu && ops[1].code == opAnd {
		for _, width := range [...]int{1, 8, 16, 32} {
			if ops[0].a == 1<<width-1 {
				return width, 2
			}
		}
	}
	n := len(signExtension)
	if len(ops) >= n && slices.EqualFunc(ops[:n], signExtension[:], func(o operation, c opcode) bool { return o.code == c }) &&
		ops[1].a < 63 && ops[3].a == 0 && ops[6].a == ops[1].a+1 {
		return int(ops[6].a), n
	}
	return 0, 0
}

func (e *evaluator) addressType() BaseType { return BaseType{Size: e.format.AddressSize} }

func (e *evaluator) pushAddress(address uint64) {
	e.stack = append(e.stack, e.addressType().integer(address))
}

func (e *evaluator) push(n number, err error) error {
	e.stack = append(e.stack, n)
	return err
}

func (e *evaluator) pop() (number, error) {
	if len(e.stack) == 0 {
		return number{}, errStackEmpty
	}
	top := e.stack[len(e.stack)-1]
	e.stack = e.stack[:len(e.stack)-1]
	return top, nil
}

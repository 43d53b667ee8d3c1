package location

import (
	"cmp"
	"errors"
	"fmt"
)

// step runs one operation other than a branch.
func (e *evaluator) step(op operation) error {
	switch op.code {
	case opNop, opGNUUninit:
		return nil
	case opConstu, opConsts:
		return e.push(constant(op.a, op.code == opConsts), nil)
	case opAddr, opAddrx, opConstx, opFbreg, opPushObjectAddress, opFormTLSAddress:
		address, err := e.address(op)
		e.pushAddress(address)
		return err
	case opWasmLocation:
		return e.push(e.slot(op.slot()))
	case opDup, opDrop, opOver, opPick, opSwap, opRot:
		return e.shuffle(op)
	case opDeref, opDerefSize, opDerefType, opXderef, opXderefSize, opXderefType:
		return e.push(e.load(op))
	case opConstType, opConvert, opReinterpret:
		return e.push(e.typed(op))
	case opCall4, opCallRef, opEntryValue:
		return e.call(op)
	case opRegx, opCallFrameCFA:
		return errors.New("DWARF expression names a register, which WebAssembly does not have")
	case opStackValue, opImplicitValue, opImplicitPointer:
		return errors.New("DWARF expression goes on after its result")
	}
	return e.push(e.compute(op))
}

func (e *evaluator) address(op operation) (uint64, error) {
	switch op.code {
	case opAddrx, opConstx:
		return e.context.IndexedAddress(op.a)
	case opFbreg:
		base, err := e.context.FrameBase()
		return base + op.a, err
	case opPushObjectAddress:
		if e.object == nil {
			return 0, errors.New("DWARF expression asks for an object's address where there is no object")
		}
		return *e.object, nil
	case opFormTLSAddress:
		offset, err := e.pop()
		if err != nil {
			return 0, err
		}
		base, err := e.context.ThreadBase()
		return base + offset.lo, err
	}
	return op.a, nil
}

func (e *evaluator) slot(id SlotID) (number, error) {
	read := e.context.Slot
	if e.atEntry {
		read = e.context.EntrySlot
	}
	slot, err := read(id)
	t := BaseType{Size: slot.Size}
	switch {
	case err != nil:
		return number{}, err
	case slot.Size == 16:
		return number{slot.Lo, slot.Hi, t}, nil
	case slot.Size == 4 || slot.Size == 8:
		return t.integer(slot.Lo), nil
	}
	return number{}, errors.New("the value is a WebAssembly reference, which has no bits to show")
}

func (e *evaluator) shuffle(op operation) error {
	needed := 1
	switch op.code {
	case opOver, opSwap:
		needed = 2
	case opRot:
		needed = 3
	case opPick:
		needed = int(op.a) + 1
	}
	if len(e.stack) < needed {
		return errStackEmpty
	}
	top := e.stack[len(e.stack)-needed:]
	switch op.code {
	case opDrop:
		e.stack = e.stack[:len(e.stack)-1]
	case opSwap:
		top[0], top[1] = top[1], top[0]
	case opRot:
		top[0], top[1], top[2] = top[2], top[0], top[1]
	default:
		e.stack = append(e.stack, top[0])
	}
	return nil
}

func (e *evaluator) load(op operation) (number, error) {
	address, err := e.pop()
	if err != nil {
		return number{}, err
	}
	if op.code == opXderef || op.code == opXderefSize || op.code == opXderefType {
		if space, err := e.pop(); err != nil || space.lo != 0 {
			return number{}, cmp.Or(err, errors.New("DWARF expression reads a memory other than the first"))
		}
	}
	t, size := e.addressType(), int(op.a)
	switch op.code {
	case opDeref, opXderef:
		size = t.Size
	case opDerefType, opXderefType:
		if t, err = e.baseType(op.b); err != nil {
			return number{}, err
		}
	}
	if size == 0 || size > 16 {
		return number{}, fmt.Errorf("DWARF expression loads %d bytes", size)
	}
	t.Size = max(t.Size, size)
	data := make([]byte, size)
	err = e.context.ReadMemory(e.addressType().integer(address.lo).lo, data)
	return fromBytes(data, t), err
}

func (e *evaluator) baseType(offset uint64) (BaseType, error) {
	if offset == 0 {
		return e.addressType(), nil
	}
	t, err := e.context.BaseType(offset)
	if err == nil && (t.Size < 1 || t.Size > 16 || t.Encoding == Float && t.Size != 4 && t.Size < 8) {
		err = fmt.Errorf("DWARF expression computes with a type of %d bytes", t.Size)
	}
	return t, err
}

func (e *evaluator) typed(op operation) (number, error) {
	t, err := e.baseType(op.a)
	if err != nil {
		return number{}, err
	}
	if op.code == opConstType {
		return fromBytes(op.block[:min(len(op.block), t.Size)], t), nil
	}
	top, err := e.pop()
	if err != nil {
		return number{}, err
	}
	if op.code == opConvert {
		return top.convert(t)
	}
	data := top.bytes()
	return fromBytes(data[:min(len(data), t.Size)], t), nil
}

// call runs another expression on the same stack.
func (e *evaluator) call(op operation) error {
	if e.depth == maxCallDepth {
		return fmt.Errorf("DWARF expressions nest more than %d deep", maxCallDepth)
	}
	expression := op.block
	if op.code != opEntryValue {
		var err error
		if expression, err = e.context.Procedure(op.a, op.code == opCallRef); err != nil {
			return err
		}
	}
	pieces, err := Parse(expression, e.format)
	if err != nil || len(pieces) == 0 {
		return err
	}
	if len(pieces) > 1 {
		return errors.New("DWARF expression calls one that has pieces")
	}
	// Parsing is work too: a loop must not decode a long procedure for free.
	e.steps += len(pieces[0].ops)
	defer func(atEntry bool) { e.atEntry, e.depth = atEntry, e.depth-1 }(e.atEntry)
	e.atEntry, e.depth = e.atEntry || op.code == opEntryValue, e.depth+1
	return e.run(pieces[0].AsAddress())
}

func (e *evaluator) compute(op operation) (number, error) {
	right, err := e.pop()
	switch {
	case err != nil:
		return number{}, err
	case op.code == opPlusUconst:
		return binaryOp(opPlus, right, number{lo: op.a})
	case !op.code.isBinary():
		return right.unary(op.code)
	}
	left, err := e.pop()
	if err != nil {
		return number{}, err
	}
	e.ambiguous = e.ambiguous || signMatters(op.code, left, right)
	return binaryOp(op.code, left, right)
}

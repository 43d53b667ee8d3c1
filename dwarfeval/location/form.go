package location

// Form is a piece of the shape that nearly all have, which can be understood
// without running it: a base, plus an offset, through any number of pointers.
type Form struct {
	// Slot is the base, unless it is zero. Then the base is the frame base if
	// FrameBase is set, or else 0.
	Slot      SlotID
	FrameBase bool
	// Offsets has at least one element. The first is added to the base. For
	// each further one, a pointer is loaded from the sum and the offset added.
	Offsets []int64
	// Address is the operand of the piece's DW_OP_addr or DW_OP_addrx, if
	// HasAddress. It is included in the first offset.
	Address    uint64
	HasAddress bool
	// IsValue says that the result is the object itself and not its address.
	IsValue bool
}

// Form returns the piece's form, if it has one. It calls indexedAddress for
// DW_OP_addrx.
func (p Piece) Form(indexedAddress func(index uint64) (uint64, error)) (Form, bool) {
	ops := p.AsAddress().ops
	if len(ops) == 0 {
		return Form{}, false
	}
	form := Form{Offsets: []int64{0}, IsValue: p.isValue()}
	switch base := ops[0]; base.code {
	case opWasmLocation:
		form.Slot = base.slot()
	case opFbreg:
		form.FrameBase, form.Offsets[0] = true, int64(base.a)
	default:
		if !form.add(base, 1, indexedAddress) {
			return Form{}, false
		}
	}
	for ops = ops[1:]; len(ops) > 0; ops = ops[1:] {
		switch op := ops[0]; {
		case op.code == opDeref:
			form.Offsets = append(form.Offsets, 0)
		case op.code == opPlusUconst:
			form.Offsets[len(form.Offsets)-1] += int64(op.a)
		case len(ops) > 1 && ops[1].code == opPlus && form.add(op, 1, indexedAddress),
			len(ops) > 1 && ops[1].code == opMinus && form.add(op, -1, indexedAddress):
			ops = ops[1:]
		default:
			return Form{}, false
		}
	}
	return form, true
}

// add adds the constant that op pushes, times sign, to the last offset.
func (f *Form) add(op operation, sign int64, indexedAddress func(uint64) (uint64, error)) bool {
	term := op.a
	switch op.code {
	case opConstu, opConsts:
	case opAddr:
		f.Address, f.HasAddress = term, true
	case opAddrx, opConstx:
		var err error
		if term, err = indexedAddress(op.a); err != nil {
			return false
		}
		f.Address, f.HasAddress = term, true
	default:
		return false
	}
	f.Offsets[len(f.Offsets)-1] += sign * int64(term)
	return true
}

// IsValue reports whether the piece gives the object's bits and not their address.
func (p Piece) IsValue() bool {
	return p.isValue() || len(p.ops) > 0 && p.ops[0].code == opImplicitValue
}

// Computes reports whether the piece is a value that takes more than a slot or a constant to make.
func (p Piece) Computes() bool { return p.isValue() && len(p.ops) > 2 }

// IsDisplaced reports whether the piece adds to the address that its first operation gives.
// LLVM writes that for a variable which is a member of some other object.
func (p Piece) IsDisplaced() bool { return len(p.ops) > 1 && p.ops[1].code == opPlusUconst }

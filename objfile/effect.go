package objfile

// StackEffect is [Opcode.StackEffect] that also knows calls. Index is the instruction's first immediate.
func (w *Wasm) StackEffect(op Opcode, index uint32) (pops, pushes int, fixed bool) {
	switch op {
	case OpCall, OpReturnCall:
		signature, ok := w.Signature(index)
		return len(signature.Params), len(signature.Results), ok
	case OpCallIndirect, OpReturnCallIndirect:
		declared, _ := w.Interface() // a missing type is handled below
		if uint64(index) >= uint64(len(declared.Types)) {
			return 0, 0, false
		}
		signature := declared.Types[index]
		return len(signature.Params) + 1, len(signature.Results), true
	}
	return op.StackEffect()
}

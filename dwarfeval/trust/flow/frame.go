package flow

import "github.com/wasmscope/wasmscope/objfile"

const (
	// maxPrologue is how many instructions a prologue may take to set the frame base.
	maxPrologue = 256
	// stackAlignment divides the size of every frame.
	stackAlignment = 16
)

// Frame is how a function's prologue takes room on the stack in linear memory.
type Frame struct {
	// Base is what DWARF's frame offsets count from.
	Base Value
	// Ready is the instruction that makes Base.
	Ready objfile.CodeOffset
	// Allocated says that Base is below the stack pointer on entry, and not just a copy of it.
	Allocated bool
}

// Frame finds the frame base in the code. That needs no help from DWARF, whose
// local is wrong once a tool has renumbered them.
func (f *Function) Frame() (Frame, bool) { return f.frame() }

func (f *Function) findFrame() (frame Frame, found bool) {
	pointer, named := f.module.wasm.GlobalIndex("__stack_pointer")
	isStackPointer := func(at node) bool {
		return at >= 0 && f.code[at].op == objfile.OpGlobalGet && (!named || f.code[at].immediate == uint64(pointer))
	}
	for at := range f.straightFrom(0, maxPrologue) {
		v := f.values()[at]
		mask, isMask := f.constant(at, 1)
		switch op := f.code[at].op; {
		case !found && isStackPointer(at):
			frame, found = Frame{v, f.offsetOf(at), false}, true
		case !frame.Allocated && isStackPointer(v.origin) && v.offset < 0 && v.offset%stackAlignment == 0:
			frame = Frame{v, f.offsetOf(at), true}
		case frame.Allocated && (op == objfile.OpI32And || op == objfile.OpI64And) && isMask && mask < 0 && f.operand(at, 0) == frame.Base:
			// A variable needs more alignment than the stack has.
			return Frame{v, f.offsetOf(at), true}, true
		case frame.Allocated && (f.isStore(at) || op.IsCall()):
			return frame, true
		}
	}
	return frame, found
}

func (f *Function) isStore(at node) bool {
	_, writes := f.code[at].op.Access()
	return writes
}

// SetsFrameBase reports whether the function ever puts its frame base into a local.
func (f *Function) SetsFrameBase(local uint32) bool {
	frame, found := f.Frame()
	for _, write := range f.writes[local] {
		if found && f.values()[write] == frame.Base {
			return true
		}
	}
	return false
}

// AwaitsArgument reports whether the function, about to run the instruction at
// offset, has yet to store an incoming argument into some bytes of its frame.
func (f *Function) AwaitsArgument(slot Value, size uint64, offset objfile.CodeOffset) bool {
	stored := map[int64]bool{}
	for _, access := range f.Accesses(slot, size) {
		switch {
		case access.Kind != Store:
		case access.Offset > f.firstBranch():
			return false
		case access.Offset < offset:
			stored[access.Start] = true
		case !stored[access.Start] && f.isArgument(f.operand(access.at, 1)):
			return true
		}
	}
	return false
}

// isArgument reports whether a value is a parameter as it came in, or masked as a bool is.
func (f *Function) isArgument(v Value) bool {
	if v.origin >= 0 && f.code[v.origin].op == objfile.OpI32And {
		v = f.operand(v.origin, 0)
	}
	return v.origin <= firstParameter && v.offset == 0
}

// IsOnItsWayToLocal reports whether the instruction at offset is about to put a value into a local.
func (f *Function) IsOnItsWayToLocal(v Value, offset objfile.CodeOffset) bool {
	at := f.nodeAt(offset)
	return isWrite(f.code[at].op) && f.values()[at] == v
}

package flow

import "github.com/wasmscope/wasmscope/objfile"

// FrameBase is the state of the local that DWARF names as the frame base.
type FrameBase uint8

// The states of a frame base.
const (
	FrameBaseUnconfirmed FrameBase = iota // the code does not set that local from the stack pointer
	FrameBaseUnset                        // the prologue has yet to set it
	FrameBaseReused                       // the local may hold something else by now
	FrameBaseSet
)

// stage says how far a prologue has taken the stack pointer.
type stage uint8

const (
	notStack stage = iota
	copied
	lowered
	aligned
)

// maxPrologue is how many instructions a prologue may take to set the frame base.
const maxPrologue = 64

// FrameBase tells whether a local holds the frame base when the instruction at
// offset is about to run.
func (f *Function) FrameBase(local uint32, offset objfile.CodeOffset) FrameBase {
	set, _ := f.frameBaseWrite(local)
	at := f.nodeAt(offset)
	writes := f.writes[local]
	switch {
	case set == unknown:
		return FrameBaseUnconfirmed
	case at <= set:
		return FrameBaseUnset
	case writes[len(writes)-1] == set:
		return FrameBaseSet
	}
	state := FrameBaseSet
	f.graph.WalkBack(at, func(before node) bool {
		if before != set && f.writesTo(before, local) {
			state = FrameBaseReused
		}
		return before != set && state == FrameBaseSet
	})
	return state
}

// AllocatesFrame reports whether the prologue lowers the stack pointer into a local.
func (f *Function) AllocatesFrame(local uint32) bool {
	_, reached := f.frameBaseWrite(local)
	return reached >= lowered
}

// frameBaseWrite finds the write by which the prologue finishes a frame base.
func (f *Function) frameBaseWrite(local uint32) (set node, reached stage) {
	set = unknown
	for _, write := range f.writes[local] {
		if write >= min(f.straight, maxPrologue) {
			break
		}
		if s := f.stackStage(write, int(aligned)); s > reached {
			set, reached = write, s
		}
	}
	return set, reached
}

// stackStage tells how a value derives from the stack pointer, in up to depth steps.
func (f *Function) stackStage(at node, depth int) stage {
	if at = f.source(at); at == unknown || depth == 0 {
		return notStack
	}
	in := &f.code[at]
	if in.op == objfile.OpGlobalGet {
		if pointer, named := f.module.wasm.GlobalIndex("__stack_pointer"); named && uint64(pointer) != in.immediate {
			return notStack
		}
		return copied
	}
	amount, ok := f.constant(in.operands[1])
	if !ok {
		return notStack
	}
	before := f.stackStage(in.operands[0], depth-1)
	switch {
	case before == copied && (isSub(in.op) && amount > 0 || isAdd(in.op) && amount < 0):
		return lowered
	case before == lowered && (in.op == objfile.OpI32And || in.op == objfile.OpI64And) && amount < 0:
		return aligned
	}
	return notStack
}

func isAdd(op objfile.Opcode) bool { return op == objfile.OpI32Add || op == objfile.OpI64Add }

func isSub(op objfile.Opcode) bool { return op == objfile.OpI32Sub || op == objfile.OpI64Sub }

// AwaitsArgument reports whether the function, about to run the instruction at
// offset, has yet to store an incoming argument into a span of its frame.
func (f *Function) AwaitsArgument(frameBase uint32, span Span, offset objfile.CodeOffset) bool {
	now := f.nodeAt(offset)
	if now >= f.straight {
		return false
	}
	base, _ := f.frameBaseWrite(frameBase)
	base = f.source(base)
	stored := map[uint64]bool{}
	for at := range f.straight {
		in := &f.code[at]
		if _, writes := in.op.Access(); !writes || !span.Contains(in.immediate) || f.source(in.operands[0]) != base {
			continue
		}
		if at < now {
			stored[in.immediate] = true
		} else if !stored[in.immediate] && f.isArgument(in.operands[1]) {
			return true
		}
	}
	return false
}

// isArgument reports whether a value is a parameter as it came in, or masked as a bool is.
func (f *Function) isArgument(at node) bool {
	if at = f.source(at); at != unknown && f.code[at].op == objfile.OpI32And {
		at = f.source(f.code[at].operands[0])
	}
	return at != unknown && f.code[at].op == objfile.OpLocalGet && f.code[at].immediate < uint64(len(f.Signature.Params))
}

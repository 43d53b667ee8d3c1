package flow

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Numbering is what the code shows of how its locals were numbered.
type Numbering struct {
	// ByBinaryen says that locals are declared one by one, as only Binaryen does, to keep DWARF's order.
	ByBinaryen bool
	// ByUse says that no declared local is used more than the one before, as
	// Binaryen's reorder-locals leaves them.
	ByUse bool
	// FirstSet has where each local is first written, unless it is read before that.
	// LLVM numbers locals in this order.
	FirstSet map[uint32]objfile.CodeOffset
}

// Numbering examines the locals that the function declares.
func (f *Function) Numbering() Numbering {
	n := Numbering{ByBinaryen: f.splitLocals, ByUse: true, FirstSet: map[uint32]objfile.CodeOffset{}}
	uses := map[uint64]int{}
	for at, in := range f.code {
		if in.op != objfile.OpLocalGet && !isWrite(in.op) || in.immediate < uint64(len(f.Signature.Params)) {
			continue
		}
		if uses[in.immediate]++; uses[in.immediate] == 1 && isWrite(in.op) {
			n.FirstSet[uint32(in.immediate)] = f.offsetOf(node(at))
		}
	}
	for local, count := range uses {
		n.ByUse = n.ByUse && (local == uint64(len(f.Signature.Params)) || uses[local-1] >= count)
	}
	return n
}

func hasSplitLocals(groups []objfile.LocalGroup) bool {
	return len(slices.CompactFunc(slices.Clone(groups), func(a, b objfile.LocalGroup) bool { return a.Type == b.Type })) < len(groups)
}

package flow

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// PointerUse is an instruction that takes a local's content plus a constant.
type PointerUse struct {
	Offset objfile.CodeOffset
	// Added is the constant.
	Added uint64
	// Loads says that the instruction only reads the memory there.
	Loads bool
	// HandsOut says that it passes the pointer to a call, or stores it.
	HandsOut bool
}

// PointerUses lists the uses of a local that can have run, or are running, when
// the program is paused at offset.
func (f *Function) PointerUses(local uint32, offset objfile.CodeOffset) (uses []PointerUse) {
	f.graph.WalkBack(f.nodeAt(offset), func(at node) bool {
		if f.reads(at, local) || f.writesTo(at, local) && f.code[at].op == objfile.OpLocalTee {
			uses = f.appendUses(uses, at)
		}
		return true
	})
	return uses
}

// appendUses follows a value through additions of constants and through tees.
func (f *Function) appendUses(uses []PointerUse, at node) []PointerUse {
	added := int64(0)
	for {
		maker := &f.code[at]
		if maker.user == unknown {
			return append(uses, PointerUse{Offset: f.offsetOf(at)})
		}
		at = maker.user
		user := &f.code[at]
		if amount, ok := f.constant(user.operands[1]); ok && isAdd(user.op) {
			added += amount
			continue
		}
		size, writes := user.op.Access()
		uses = append(uses, PointerUse{
			Offset: f.offsetOf(at), Added: uint64(added), HandsOut: user.op.IsCall() || writes && maker.position == 1,
			Loads: size > 0 && !writes || user.op == objfile.OpMemoryCopy && maker.position == 1,
		})
		if user.op != objfile.OpLocalTee {
			return uses
		}
	}
}

// IsAboutToStoreAddress reports whether the code from offset to the next call or
// branch stores a pointer into a span behind a local, and surely leaves the span as it is.
func (f *Function) IsAboutToStoreAddress(local uint32, span Span, offset objfile.CodeOffset) (stores bool) {
	for at := f.nodeAt(offset); int(at) < len(f.code) && !isControl(f.code[at].op) && !f.code[at].op.IsCall(); at++ {
		in := &f.code[at]
		size, writes := in.op.Access()
		switch {
		case f.writesTo(at, local), in.op == objfile.OpMemoryCopy, in.op == objfile.OpMemoryFill:
			return false
		case writes && (in.operands[0] == unknown || !f.reads(in.operands[0], local) ||
			span.Contains(in.immediate) || Span{in.immediate, uint64(size)}.Contains(span.Offset)):
			return false
		case f.reads(at, local):
			stores = stores || slices.ContainsFunc(f.appendUses(nil, at), func(use PointerUse) bool {
				return use.HandsOut && !f.code[f.nodeAt(use.Offset)].op.IsCall() && span.Contains(use.Added)
			})
		}
	}
	return stores
}

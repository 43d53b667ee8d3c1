package instrument

import "github.com/wasmscope/wasmscope/objfile"

// stackChecker tells the agent whenever a prologue takes the shadow stack deeper than it has been.
type stackChecker struct {
	*rewriter
	pointer, end  uint32 // globals; Emscripten keeps the current stack's lower end in the second
	found, hasEnd bool
	deepest       uint32 // an added global
	deeper        uint32 // an added function
}

func newStackChecker(r *rewriter) stackChecker {
	s := stackChecker{rewriter: r}
	if s.pointer, s.found = r.globalIndex("__stack_pointer"); !s.found && r.wasm.Names().Function(uint32(r.iface.ImportedFunctions)) == "" {
		s.found = r.isAddressGlobal(0) && r.hasPrologueOn(0) // The linker puts it first.
	}
	if !s.found {
		return s
	}
	s.end, s.hasEnd = r.globalIndex("__stack_end")
	s.deepest, s.deeper = r.addGlobal("deepest", r.address), r.addRelay(hookStack, 2)
	return s
}

func (r *rewriter) globalIndex(name string) (uint32, bool) {
	index, ok := r.Names.GlobalIndex(name)
	return index, ok && r.isAddressGlobal(index)
}

func (r *rewriter) isAddressGlobal(index uint32) bool {
	return int(index) < len(r.iface.Globals) && r.iface.Globals[index] == objfile.Global{Type: r.address, Mutable: true}
}

// hasPrologueOn reports whether some function starts by taking a multiple of 16 from a global.
func (r *rewriter) hasPrologueOn(global uint32) bool {
	var in objfile.Decoder
	for _, body := range r.bodies {
		in.Reset(r.code[body.Start:body.End], body.Start)
		if in.Next() && in.Op == objfile.OpGlobalGet && in.Index() == global &&
			in.Next() && constant.is(in.Op) && in.Index()%16 == 0 && in.Next() && subtract.is(in.Op) {
			return true
		}
	}
	return false
}

// rewriteSet wraps a global.set, given the origin of its value.
func (s *stackChecker) rewriteSet(b *bodyWriter, value origin) {
	switch global := b.in.Index(); {
	case s.found && global == s.pointer && value.kind == fromPrologue:
		// The comparison is signed, since a stack that lies first in memory overflows past 0.
		lowered := b.local(s.address, roleOperand)
		b.open().tee(lowered).get(lowered).getGlobal(s.deepest).math(lessSigned)
		b.when().get(lowered).getGlobal(s.pointer).callAndLand(s.deeper).end()
		b.instruction()
		b.close()
	case s.hasEnd && global == s.end:
		// A thread or a fiber has another stack, on which any depth is new.
		b.open()
		b.instruction().size(b.maxAddress() >> 1).setGlobal(s.deepest)
		b.close()
	}
}

// finish takes whether the agent must know where static data ends, even if the stack is not bounded by that.
func (s *stackChecker) finish(manifest *Manifest, needsStaticEnd bool) {
	if !s.found {
		return
	}
	s.export("stackPointer", objfile.ExternGlobal, s.pointer)
	if s.hasEnd {
		s.export("stackEnd", objfile.ExternGlobal, s.end)
	}
	dataStart, dataEnd, _ := s.wasm.InitialData()
	manifest.StaticEnd = dataEnd
	top, known := s.wasm.InitialGlobal(s.pointer)
	if (needsStaticEnd || known && top > dataStart && !s.hasEnd) && s.StaticEnd != nil {
		manifest.StaticEnd = max(dataEnd, s.StaticEnd())
	}
}
